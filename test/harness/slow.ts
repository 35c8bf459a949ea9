/** For `test.runIf`: one test that only `npm run test:all` has the time for. */
export const slow = Boolean(process.env.COUNTERSIGN_TEST_SLOW);
