/**
 * Only a Chromium that Deskhand has started can have its requests held. So the launcher's script does not start one:
 * it rings through a named pipe, and hands its addresses to the one that Deskhand then starts. Confined code
 * cannot see the pipes.
 */
const [RING, ANSWER, TURN] = ['ring', 'answer', 'turn'].map((name) => `"$XDG_RUNTIME_DIR/chromium-${name}"`);

/** Prints “ready”, and then for each ring how many arguments the command had. Each wants one line in answer. */
export const LISTEN = `
rm -f ${RING} ${ANSWER} && mkfifo -m 600 ${RING} ${ANSWER} && exec 3<>${RING} 4<>${ANSWER} && echo ready || exit
while read -r caller count <&3; do echo "$count"; read -r answer || exit; echo "$caller $answer" >&4; done
`;

/** The answer when the browser was not running before. */
export const STARTED = 'started';

/** For the launcher's script. With nobody to answer it goes on, and its Chromium is then judged as one that is not held. */
export const RING_FIRST = `case " $* " in *" --headless"* | *" --user-data-dir"* | *" --version "* | *" --help "*) ;; *)
  [ -p ${RING} ] && answer=$(timeout 60 flock ${TURN} sh -c 'echo "$1 $2" >${RING} && grep -m 1 "^$1 " ${ANSWER}' sh $$ $#)
  [ "$# $answer" = "0 $$ ${STARTED}" ] && exit
esac`;
