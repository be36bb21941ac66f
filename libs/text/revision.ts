/**
 * Names the way text is turned into the model's input and labels. Raise it with any change to sentence
 * splitting, stand-ins or folding: a version is at its best with the revision that it was trained with.
 */
export const PIPELINE_REVISION = 2;
