import { z } from 'zod';

export const Point = z.object({ x: z.number(), y: z.number() });
export type Point = z.infer<typeof Point>;

export const Size = z.object({ width: z.number(), height: z.number() });
export type Size = z.infer<typeof Size>;

export const Rect = z.object({ ...Point.shape, ...Size.shape });
export type Rect = z.infer<typeof Rect>;
