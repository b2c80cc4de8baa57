/** Whether the nodes' lines are those of the text that the run shows. A graph file's may be of any other. @param {Run} run */
export const hasOwnLines = (run) => run.status === 'preview' || (run.graph_source === 'script' && !run.graph_file);
