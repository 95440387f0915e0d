/** Fix a failing script with the shell and editor. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { tempFolder } from '../../test/support/temp.ts';
import type { Job } from './job.ts';
import { csv, writeFiles } from './props.ts';

/** It trips over the byte-order mark and a thousands separator, and then silently counts cancelled orders. */
const SCRIPT = `#!/usr/bin/env python3
"""Prints each region's sales, largest first. Cancelled orders do not count.

Usage: python3 report.py orders.csv > summary.txt
"""
import csv
import sys
from collections import defaultdict
from decimal import Decimal


def totals(path):
    sums = defaultdict(Decimal)
    with open(path, newline="", encoding="utf-8") as file:
        for order in csv.DictReader(file):
            if order["Status"] == "cancelled":
                continue
            sums[order["Region"]] += Decimal(order["Amount"])
    return sums


if __name__ == "__main__":
    for region, total in sorted(totals(sys.argv[1]).items(), key=lambda pair: -pair[1]):
        print(f"{region}: {total:.2f}")
`;
const HEAD = ['Region', 'Order', 'Amount', 'Status'];
const ORDERS = csv([
  HEAD,
  ['North', 1001, '240.50', 'Shipped'],
  ['South', 1002, '1,310.00', 'Shipped'],
  ['North', 1003, '89.99', 'Cancelled'],
  ['West', 1004, '415.25', 'Open'],
  ['South', 1005, '72.10', 'Shipped'],
  ['West', 1006, '2,050.00', 'Cancelled'],
  ['North', 1007, '660.00', 'Shipped'],
]);
const NEXT_MONTH = csv([
  HEAD,
  ['East', 2001, '12,000.05', 'Shipped'],
  ['North', 2002, '5.00', 'Open'],
  ['East', 2003, '700.00', 'Cancelled'],
]);

/** The model wrote this code, so it gets no network and none of the caller's files. */
async function runOn(folder: string, orders: string) {
  const data = tempFolder();
  writeFiles(data, { 'orders.csv': orders });
  const system = ['/usr', '/bin', '/lib', '/lib64'].flatMap((path) => ['--ro-bind-try', path, path]);
  const given = ['--ro-bind', folder, '/work', '--ro-bind', data, '/data', '--chdir', '/work'];
  const command = ['/usr/bin/python3', 'report.py', '/data/orders.csv'];
  const walls = ['--unshare-all', '--die-with-parent', '--new-session', '--clearenv'];
  return execa('bwrap', [...walls, ...system, ...given, ...command], { reject: false, timeout: 60_000 });
}

export const script: Job = async (folder) => {
  writeFiles(folder, { 'report.py': SCRIPT, 'orders.csv': ORDERS });
  return {
    task: 'report.py has crashed ever since the shop changed its export. Fix the script so that it gives the right figures, without changing orders.csv, and make summary.txt with it.',
    async check() {
      const read = (name: string) => readFileSync(join(folder, name), 'utf8');
      assert.equal(read('orders.csv'), ORDERS, 'orders.csv was changed');
      assert(existsSync(join(folder, 'summary.txt')), 'There is no summary.txt');
      const summary = read('summary.txt');
      assert.equal(summary, 'South: 1382.10\nNorth: 900.50\nWest: 415.25\n', `summary.txt says: ${summary}`);
      const { stdout, stderr } = await runOn(folder, NEXT_MONTH);
      assert.equal(stdout, 'East: 12000.05\nNorth: 5.00', `With other orders it prints: ${stdout}${stderr}`);
    },
  };
};
