// Draws the PNG files in assets/ from icon.svg. After changing that, run: scripts/node scripts/icons.ts
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ResizeFilterType, Transformer } from '@napi-rs/image';

const MENU_SIZES = [16, 24, 32, 48, 64, 128, 256, 512];
const TRAY_SIZE = 64;
const AMBER_DOT = '<circle cx="49" cy="15" r="13.5" fill="#ffab00" stroke="#1f242b" stroke-width="3"/>';
/** The renderer enlarges a drawing that is smaller than this. */
const DRAWN_SIZE = 1024;

const assets = join(import.meta.dirname, '../assets');
const icon = readFileSync(join(assets, 'icon.svg'), 'utf8');

async function draw(file: string, size: number, svg = icon): Promise<void> {
  const large = svg.replace(/width="64" height="64">/, `width="${DRAWN_SIZE}" height="${DRAWN_SIZE}">`);
  const pixels = await Transformer.fromSvg(large).resize(size, size, ResizeFilterType.CatmullRom).rawPixels();
  // Colours come multiplied by their opacity, which would give the corners a dark rim.
  const straight = pixels.map((value, at) =>
    at % 4 === 3 ? value : Math.min(255, (value * 255) / (pixels[at | 3] || 255)),
  );
  const png = await Transformer.fromRgbaPixels(straight, size, size).png();
  mkdirSync(dirname(join(assets, file)), { recursive: true });
  writeFileSync(join(assets, file), png);
}

await Promise.all([
  draw('icon.png', 256),
  draw('tray.png', TRAY_SIZE),
  draw('tray-waiting.png', TRAY_SIZE, icon.replace('</svg>', `${AMBER_DOT}</svg>`)),
  ...MENU_SIZES.map((size) => draw(`icons/${size}x${size}.png`, size)),
]);
