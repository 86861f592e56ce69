/** What to undo once the present file's tests have ended. The latest is undone first. */
export const cleanUps = [];
