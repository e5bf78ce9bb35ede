/** Arguments over the whole range of each function, made by exact operations alone, so that every engine has the same. */
import { createRandom, randomFloat, randomInt, randomPick } from 'quiesce';

export function argumentsFor(seed, count) {
  const random = createRandom(seed);
  const between = (low, high) => low + (high - low) * randomFloat(random);
  const signed = (x) => x * randomPick(random, [1, -1]);
  const sized = (low, high) => between(1, 10) * Number(`1e${randomInt(random, low, high)}`);
  const any = () => sized(-323, 307);
  const nearOne = () => 1 + signed(Number.EPSILON + sized(-17, -2));
  const twice = (make) => () => [make(), make()];
  const alike = (size) => [signed(size * between(0.1, 1)), signed(size * between(0.1, 1))];

  const logs = [any, nearOne, () => between(0.5, 2), () => sized(-323, -308), () => randomInt(random, 2, 1e6)];
  const angles = [
    () => between(-7, 7),
    () => signed(sized(-12, 8)),
    () => signed(any()),
    () => (randomInt(random, 1, 700_000) * Math.PI) / 2,
    () => ((randomInt(random, -64, 64) + 0.5) * Math.PI) / 32,
  ];
  const sines = [() => between(-1, 1), () => signed(1 - sized(-16, -2)), () => signed(sized(-20, -1))];
  const points = [twice(() => between(-9, 9)), twice(() => signed(any())), () => alike(any()), () => alike(1e-310)];
  const makers = {
    pow: [
      () => [between(0, 100), between(-9, 9)],
      () => [any(), between(-1, 1)],
      () => [between(-9, 9), randomInt(random, -300, 300)],
      (base = nearOne()) => [base, between(-700, 700) / (base - 1)],
      () => [between(1.9, 2), between(-1100, -1000)],
    ],
    exp: [() => between(-746, 710), () => between(-2, 2), () => signed(sized(-20, 0)), () => between(-746, -707)],
    log: logs,
    log2: logs,
    log10: logs,
    sin: angles,
    cos: angles,
    tan: angles,
    asin: sines,
    acos: sines,
    atan: [() => between(-3, 3), () => signed(sized(-12, 22)), () => signed(any())],
    atan2: points,
    hypot: [...points, () => Array.from({ length: randomInt(random, 1, 9) }, () => between(-9, 9))],
  };
  const draw = (kinds) => Array.from({ length: count }, (_, index) => [kinds[index % kinds.length]()].flat());
  return Object.fromEntries(Object.entries(makers).map(([name, kinds]) => [name, draw(kinds)]));
}
