// A session's choices (its model, its mode, its other options), held against what its agent offers.
// An agent that loads a session goes back to its own defaults, so the choices are made again.
import type { Choice, SessionInfo } from '#core';
import type { AcpChoice, AcpOffer } from '#sources';

interface Chosen extends AcpChoice {
  readonly label: string;
  readonly choices: readonly Choice[];
}

/** The model comes first, because what else can be chosen may depend on it. */
function chosenIn({ model, models = [], settings = [] }: AcpOffer): Chosen[] {
  return [
    ...(model && models.length > 0 ? [{ label: 'Model', value: model, choices: models }] : []),
    ...settings.map(({ id, ...setting }) => ({ ...setting, settingId: id })),
  ];
}

const sameIn = (offer: AcpOffer, { settingId }: Chosen): Chosen | undefined =>
  chosenIn(offer).find((other) => other.settingId === settingId);

const lists = ({ choices }: Chosen, value: string): boolean =>
  choices.some((choice) => choice.value === value);

const nameOf = ({ value, choices }: Chosen): string =>
  choices.find((choice) => choice.value === value)?.label ?? value;

/** Such as `Mode: Plan.`, for each choice that differs. Empty if none does. */
export function describeChanges(before: AcpOffer, after: AcpOffer): string {
  return chosenIn(after)
    .filter((chosen) => sameIn(before, chosen)?.value !== chosen.value)
    .map((chosen) => `${chosen.label}: ${nameOf(chosen)}.`)
    .join(' ');
}

interface Agent {
  offer(): AcpOffer;
  /** Gives the agent's reason if it refuses. */
  choose(choice: AcpChoice): Promise<string | undefined>;
}

/** Makes the stored choices again. Gives a sentence for each one that could not be made. */
export async function restoreChoices(stored: SessionInfo, agent: Agent): Promise<string[]> {
  const problems: string[] = [];
  for (const wanted of chosenIn(stored)) {
    const current = sameIn(agent.offer(), wanted);
    if (!current || current.value === wanted.value) continue;
    // A value that was never on the list was named by hand, and is for the agent to judge.
    const isWithdrawn = lists(wanted, wanted.value) && !lists(current, wanted.value);
    const refusal = isWithdrawn ? 'The agent does not offer it.' : await agent.choose(wanted);
    if (refusal === undefined) continue;
    problems.push(`${wanted.label} is ${nameOf(current)} instead of ${nameOf(wanted)}. ${refusal}`);
  }
  return problems;
}
