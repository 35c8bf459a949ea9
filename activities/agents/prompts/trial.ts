export const trialPrompt = `Make the change that you proposed, as a trial. The checks will be run \
on your files, and if your Proposal is selected they are delivered as they stand, so finish the \
work. If you depart from the Proposal, say where and why.`;
