import type { Command } from 'commander';
import { errorMessage, InputError } from '../libs/foundation/errors.js';
import type { Recipe } from '../libs/training/recipe.js';
import { readText } from './files.js';

export function addRecipeOption(command: Command): Command {
  return command.option('--recipe <file>', 'training settings as a JSON object, such as {"epochs": 2}');
}

/** Checked here as well as by the API, so that a bad recipe is refused before anything is imported. */
export async function readRecipe(path: string | undefined): Promise<Recipe | undefined> {
  if (path === undefined) return undefined;
  const text = await readText(path);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path} is not JSON (${errorMessage(error)}). A recipe looks like {"epochs": 2}.`);
  }
  const { recipeSchema } = await import('../libs/training/recipe.js');
  const parsed = recipeSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => [...issue.path, issue.message].join(': '));
  const fields = Object.keys(recipeSchema.shape).join(', ');
  throw new InputError(`${path} is no valid recipe. ${faults.join('; ')}. Its fields are ${fields}.`);
}
