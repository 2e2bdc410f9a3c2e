// An application's own views. React's wrappers take components instead, so each export has a twin
// of the same name in renderers.jsx.
import type { Renderers } from '#elements';

export const weatherCard: Renderers = {
  tools: {
    weather(container, { input, output }) {
      const degrees = document.createElement('strong');
      degrees.textContent = `${output}°`;
      container.append(degrees, ` Sunny in ${(input as { city?: string } | undefined)?.city}`);
      container.style.cssText = 'padding: 10px 16px; border-radius: 10px; background: #6d87ea22';
    },
  },
};

export function seatPicker(replacesRow: string[]): Renderers {
  return {
    replacesRow,
    tools: {
      pickSeat(container, { input, state }, { answer }) {
        for (const seat of (input as { seats?: string[] } | undefined)?.seats ?? []) {
          const button = document.createElement('button');
          button.textContent = seat;
          button.disabled = state !== 'running';
          button.onclick = () => answer({ output: seat });
          container.append(button, ' ');
        }
      },
    },
  };
}

export const smallPrint: Renderers = {
  footer(container, { role }) {
    if (role !== 'assistant') return;
    container.textContent = 'Delivery dates are estimates.';
    container.style.cssText = 'margin-top: 8px; font-size: 12px';
  },
};
