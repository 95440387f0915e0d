/// <reference lib="dom" />

/** The DOM's types, which this folder needs, take the place of Node's for `fetch`. This puts Node's option back. */
interface RequestInit {
  dispatcher?: unknown;
}
