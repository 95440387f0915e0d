import { Failure } from '../../shared/problem.ts';

export function noFolder(folder: string): Failure {
  return new Failure(`The folder ${folder} does not exist or cannot be entered.`, 'Use another folder.');
}

export function noProgram(name: string): Failure {
  return new Failure(`The program ${name} is not installed or cannot be run.`, 'Install it and try again.');
}

export function closedAlready(): Failure {
  return new Failure('This desktop has been closed, so no program can start on it.', 'Start the task again.');
}
