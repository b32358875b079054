/** Something that stops a check before it has a verdict. The message names one of the `problem.` words. */
export class Problem extends Error {}
