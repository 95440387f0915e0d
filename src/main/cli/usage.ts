export const USAGE = `Hand desktop tasks to Claude, and stay in charge.

  deskhand                              open the control panel
  deskhand run TASK [options]           do one task
  deskhand resume SESSION [MESSAGE]     go on with a session; also takes --json, --model, --effort and the limits
  deskhand history [QUERY] [--json]     list or search sessions; --limit N (50 by default)
  deskhand show SESSION [--json]        print one session
  deskhand export SESSION --output FILE write it as .html or .json; --no-pictures leaves those out
  deskhand stop [SESSION]               stop one task, or all
  deskhand routine save SESSION NAME    keep a finished session, to replay it without the model
  deskhand routine run NAME [options]   replay one; “deskhand routine run sample” needs no key
  deskhand routine list|show NAME|export NAME --output FILE|import FILE [NAME] [--yes]|remove NAME
  deskhand memory list|accept ID|forget ID
  deskhand skill list|install DIR|review NAME|remove NAME
  deskhand doctor [--json]              check this machine, the key and the API

Options of run:
  --display :N|private|NAME   an X display, a throwaway private desktop (the default), or a named one
  --ask every|risky|never     when to ask before an action
  --always-ask KINDS          kinds of action that always ask, with commas between
  --block KINDS               kinds that never run: click drag scroll move type key shell files browser memory skills
  --without TOOLS             tools to leave out: shell files browser memory skills
  --workdir DIR               the work folder; by default the task gets one of its own
  --file PATH                 copy a file into the work folder first; may be repeated
  --model ID                  --effort low|medium|high|xhigh|max
  --max-steps N               --max-cost USD               --timeout SECONDS
  --check                     the task is a test, and must pass
  --json                      print one event a line, and read answers from standard input
  --capture auto|scrot        how to take screenshots
 for an X display:
  --monitor NAME              --xauthority FILE
  --tools here|off            whether the shell, editor and browser run on this machine
  --tool-prefix COMMAND       run them through a command such as "docker exec -i box"
 for a private desktop:
  --network on|off|DOMAINS    with commas between domains
  --no-sandbox                run without the sandbox, where it cannot start

Options of routine run, besides those of run:
  --set KEY=VALUE             give a named value; may be repeated
  --no-model                  stop at a mismatch, and do not hand over to Claude
  --wait SECONDS              how long a step waits for its target (15 by default)
Options of routine save, of which the first four may be repeated:
  --value KEY=TEXT            turn that text into a named value
  --keep KEY                  --ask-claude KEY             for a flagged value, in place of requiring it
  --drop N                    leave out a step
  --replace                   replace the routine of that name

Environment: ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, DESKHAND_HOME, DESKHAND_SECRET_<NAME>, DESKHAND_SECRETS_FILE
Exit codes: 0 done, 1 failed, 2 wrong usage, 3 a limit or a stall, 4 a check that did not pass, 130 interrupted`;
