export function SubmitRow({ verb, busy, cancel }: { verb: string; busy?: boolean; cancel(): void }) {
  return (
    <div className="row">
      <button type="submit" className="button primary" aria-disabled={busy}>
        {verb}
      </button>
      <button type="button" className="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}
