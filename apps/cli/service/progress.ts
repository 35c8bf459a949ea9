/** Tells the user what is being waited for. */
export type Progress = (message: string) => void;

/** On standard error, which leaves standard output to the answer. */
export const showProgress: Progress = (message) => {
  process.stderr.write(`${message}\n`);
};
