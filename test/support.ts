/** Freezes a value all the way down, so that any change to it throws. */
export function deepFreeze(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

export const throughJson = (value) => JSON.parse(JSON.stringify(value));

/** What `act` throws. */
export function thrownBy(act) {
  try {
    act();
  } catch (error) {
    return error;
  }
  throw new Error('nothing was thrown');
}

/** `[[[...]]]`, this many deep. */
export function nested(depth) {
  let value = [];
  for (let level = 1; level < depth; level++) value = [value];
  return value;
}
