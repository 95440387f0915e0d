import { type Command, UsageError } from './command.ts';

export const exportSession: Command = async () => {
  throw new UsageError('“export” is not a command.');
};
