/** `about` is the id of the words that say what it revokes. */
export function RevokeButton({ about, onRevoke }: { about: string; onRevoke(): unknown }) {
  return (
    <button
      type="button"
      className="button small"
      aria-describedby={about}
      // The second half of a double click would hit the row that moves up.
      onClick={({ detail }) => detail < 2 && onRevoke()}
    >
      Revoke
    </button>
  );
}
