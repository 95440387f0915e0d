import type { Size } from '../../shared/geometry.ts';
import type { PictureRef } from '../../shared/pictures.ts';
import type { StoredBlock } from '../../shared/sessions/events.ts';
import type { StepRecord } from '../session/action-path.ts';
import type { Session } from '../session/driver.ts';
import { isComputerCall } from '../tools/tool.ts';
import { innerBlocks, type Message, pictureOf, textBlock } from './blocks.ts';

/** A corner is sent only if it is at most this share of the screen. */
const LARGEST_SHARE = 0.5;
/** The whole screenshot that a corner builds on is at most this many messages back. */
const REACH = 8;
/** A picture is charged by squares of this side. A corner has two more of them each way, to show the change in its place. */
const SQUARE = 28;

const UNCHANGED = 'The screen is exactly as in the last whole screenshot.';
const cornerWords = ({ width, height }: Size): string =>
  `Only the top left ${width}x${height} pixels are shown, unscaled, so positions are as usual. The rest is as in the last whole screenshot. A screenshot on its own is always whole.`;

const cornerBlock = (picture: PictureRef): StoredBlock => ({
  type: 'image',
  source: { type: 'stored', picture, corner: true },
});

const picturesIn = (blocks: readonly StoredBlock[]): StoredBlock[] =>
  blocks.flatMap((block) => [block, ...innerBlocks(block)]).filter(pictureOf);

function lastWhole(messages: readonly Message[]): PictureRef | undefined {
  const block = picturesIn(messages.slice(-REACH).flatMap(({ content }) => content)).findLast(
    ({ source }) => !(source as { corner?: boolean }).corner,
  );
  return block && pictureOf(block);
}

function cornerRound({ width, height }: Size, screen: Size): Size | undefined {
  const padded = (length: number, most: number): number =>
    Math.min(most, (Math.ceil(length / SQUARE) + 2) * SQUARE);
  const corner = { width: padded(width, screen.width), height: padded(height, screen.height) };
  return corner.width * corner.height <= screen.width * screen.height * LARGEST_SHARE ? corner : undefined;
}

/**
 * Sends less of the screenshot that follows input, where little has changed: none of it, or its top left corner.
 * Any other crop would have the model add an offset to each position. `blocks` begins with the records' results.
 */
export async function abridged(
  { log, model }: Session,
  records: readonly StepRecord[],
  blocks: StoredBlock[],
  messages: readonly Message[],
): Promise<StoredBlock[]> {
  const [image, another] = picturesIn(blocks);
  const index = blocks.findIndex((block) => innerBlocks(block).some((part) => part === image));
  const record = records[index];
  const [now, before] = [image && pictureOf(image), lastWhole(messages)];
  // Other models may give positions as a share of the latest picture.
  if (!now || !before || !record || another || model.plainTools) return blocks;
  if (!isComputerCall(record.call) || now.hash !== record.finished.picture?.hash) return blocks;
  if (now.width !== before.width || now.height !== before.height) return blocks;
  const changes = records.slice(0, index + 1).map(({ finished }) => finished.changed);
  if (changes.every((changed) => changed === undefined)) return blocks;

  const replaced = (...parts: StoredBlock[]): StoredBlock[] =>
    blocks.map((block, at) =>
      at === index
        ? { ...block, content: innerBlocks(block).flatMap((part) => (part === image ? parts : part)) }
        : block,
    );
  if (now.hash === before.hash) return replaced(textBlock(UNCHANGED));
  // What the steps saw spares most large changes the comparison.
  const isLarge = changes.some(
    (box) => box && !cornerRound({ width: box.x + box.width, height: box.y + box.height }, now),
  );
  if (isLarge || [before, now].some(({ mediaType }) => mediaType !== 'image/png')) return blocks;

  const [{ changedCorner, cutCorner }, earlier, bytes] = await Promise.all([
    import('../screen/capture/changed-corner.ts'),
    log.store.blobs.get(before.hash),
    log.store.blobs.get(now.hash),
  ]);
  if (!earlier || !bytes) return blocks;
  const corner = cornerRound(await changedCorner({ ...before, bytes: earlier }, { ...now, bytes }), now);
  if (!corner) return blocks;
  const cut = await log.putPicture(await cutCorner({ ...now, bytes }, corner));
  return replaced(textBlock(cornerWords(corner)), cornerBlock(cut));
}
