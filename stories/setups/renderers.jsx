// What the React code of a story shows in place of renderers.ts.
export const weatherCard = {
  tools: {
    weather: ({ call: { input, output } }) => (
      <div style={{ padding: '10px 16px', borderRadius: 10, background: '#6d87ea22' }}>
        <strong>{output}°</strong> Sunny in {input?.city}
      </div>
    ),
  },
};

export function seatPicker(replacesRow) {
  return {
    replacesRow,
    answers: ['pickSeat'],
    tools: {
      pickSeat: ({ call: { input, state }, answer }) =>
        input?.seats?.map((seat) => (
          <button
            key={seat}
            disabled={state !== 'running'}
            onClick={() => answer({ output: seat })}
          >
            {seat}
          </button>
        )),
    },
  };
}

export const smallPrint = {
  footer: ({ message }) =>
    message.role === 'assistant' && (
      <div style={{ marginTop: 8, fontSize: 12 }}>Delivery dates are estimates.</div>
    ),
};
