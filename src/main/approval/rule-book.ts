import { randomUUID } from 'node:crypto';
import { Rule } from '../../shared/actions/rules.ts';
import { holdsTasks, OnHold } from '../../shared/losses.ts';
import type { Store } from '../store/store.ts';

/** The person's rules. They are read afresh for each action, so that a change holds at once in every process. */
export interface RuleBook {
  list(): Promise<Rule[]>;
  /** The same, to judge an action by. Throws while any may be missing. */
  inForce(): Promise<Rule[]>;
  add(rule: Omit<Rule, 'id' | 'createdAt'>): Promise<void>;
  remove(id: string): Promise<void>;
}

export function openRuleBook(store: Store): RuleBook {
  const rules = store.documents('rules', Rule);
  return {
    list: rules.list,
    async inForce() {
      const all = await rules.list();
      if ((await store.losses()).some(holdsTasks)) throw new OnHold();
      return all;
    },
    async add(given) {
      // The shell's parser and tables are loaded on first use, to keep the window's start quick.
      const [{ sameMatch }, { checkedMatch }] = await Promise.all([
        import('./rule-matching.ts'),
        import('./typed-rules.ts'),
      ]);
      const match = given.decision === 'allow' ? given.match : checkedMatch(given.match);
      const same = (await rules.list()).find(
        (rule) =>
          rule.decision === given.decision && rule.session === given.session && sameMatch(rule.match, match),
      );
      const id = same?.id ?? randomUUID();
      const risks = given.risks && [...new Set([...(same?.risks ?? []), ...given.risks])];
      await rules.put(id, { ...given, match, risks, id, createdAt: same?.createdAt ?? Date.now() });
    },
    remove: async (id) => void (await rules.delete(id)),
  };
}
