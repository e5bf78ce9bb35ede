// README.md has the legend. With one seat, `@2` stays off the board.

export interface Level {
  id: string;
  title: string;
  hint: string;
  /** The turn on which time runs out. */
  limit: number;
  map: string;
}

/** In order of play. Each can be won by one seat and by two. */
export const levels: readonly Level[] = [
  {
    id: 'foyer',
    title: 'The foyer',
    hint: 'A plate holds its gate open while something is on it: a friend, or a crate.',
    limit: 80,
    map: `
      ## ## ## ## ## ## ## ## ## ## ## ##
      ## @1 .. .. .. ## .. .. .. .. $$ ##
      ## .. .. [] .. ## .. ## ## .. .. ##
      ## @2 .. .. .. Ga .. .. ## g^ .. ##
      ## .. .. _a .. ## .. ## ## .. .. ##
      ## ** .. .. .. ## .. .. .. .. .. ##
      ## ## DD ## ## ## ## ## ## ## ## ##
      ## X1 .. X2 ## ## ## ## ## ## ## ##
      ## ## ## ## ## ## ## ## ## ## ## ##`,
  },
  {
    id: 'carousel',
    title: 'The carousel',
    hint: 'Belts carry you four cells a turn. The battery belongs on the plug.',
    limit: 90,
    map: `
      ## ## ## ## ## ## ## ## ## ## ## ## ##
      ## @1 .. .. >> >> >> vv ## .. .. $$ ##
      ## @2 .. ## ^^ ## ++ vv ## g> .. .. ##
      ## .. .. ## ^^ << << << ## .. ## .. ##
      ## .. .. ## ## .. ## ## ## .. .. .. ##
      ## =a .. .. .. .. .. .. Ga .. .. Tb ##
      ## ## ## ## ## ## ## ## ## ## ## ## ##
      ## X1 .. DD .. .. g< .. .. .. .. Tb ##
      ## X2 .. ## ** .. .. ## .. ## ## ## ##
      ## ## ## ## ## ## ## ## ## ## ## ## ##`,
  },
  {
    id: 'powder',
    title: 'The powder store',
    hint: 'A beam lights a fuse, and a blast clears rubble. The eye needs the beam.',
    limit: 100,
    map: `
      ## ## ## ## ## v! ## ## ## ## ## ## ##
      ## @1 .. .. .. .. .. .. ## .. ~~ $$ ##
      ## .. .. [] .. .. .. .. ## .. ~~ ~~ ##
      ## .. .. () .. .. .. .. %% .. .. .. ##
      ## @2 .. .. .. .. .. .. ## .. ## .. ##
      ## ## Ga ## ## oa ## ## ## .. .. g^ ##
      ## ** .. .. ## ## ## ## ## ## ## ## ##
      ## .. .. .. DD X1 X2 ## ## ## ## ## ##
      ## ## ## ## ## ## ## ## ## ## ## ## ##`,
  },
  {
    id: 'gallery',
    title: 'The gallery',
    hint: 'A throw passes bars, and flips a switch. Guards will chase you into a beam.',
    limit: 120,
    map: `
      ## ## ## ## ## ## ## vb ## vb ## ## ## ##
      ## /a || .. .. ## .. .. .. .. .. .. $$ ##
      ## ## ## .. .. Ga .. .. .. .. .. g< .. ##
      ## ++ .. .. .. ## .. .. .. .. .. .. .. ##
      ## @1 .. .. @2 ## .. ## ## ## ## .. .. ##
      ## ## DD ## ## ## .. .. [] .. _b ## $$ ##
      ## X1 .. X2 ## ## .. .. .. .. .. ## .. ##
      ## ## ## ## ** << << << || || || || g^ ##
      ## ## ## ## ## ## ## ## ## ## ## ## ## ##`,
  },
  {
    id: 'chain',
    title: 'The chain',
    hint: 'One throw can do it all, if everyone is in the right place.',
    limit: 40,
    map: `
      ## ## ## ## ## ## ## ## ## ## ##
      ## $$ ## ## ## () ## ## ## ## ##
      ## Ga ## ## ## || ## ## ## ## ##
      ## .. X1 || ** () .. .. g< ## ##
      ## @1 .. ## ## || () ## ## ## ##
      ## ++ .. ## /b () ## ## ## ## ##
      ## @2 =a .. >> Gb >> DD X2 ## ##
      ## ## ## ## ## ^! ## ## ## ## ##`,
  },
];

/**
 * Wrong on purpose, to show the settlement limit. Step east twice: the switch opens the gate, the beam reaches the eye,
 * the eye cuts the laser that lights it, and so on for ever.
 */
export const miswired: Level = {
  id: 'miswired',
  title: 'Miswired',
  hint: 'The eye cuts the laser that lights it. Step on the switch and see.',
  limit: 40,
  map: `
    ## ## ## ## ## ## ## ## ##
    ## @1 .. /a .. .. .. $$ ##
    ## @2 .. .. .. .. .. ** ##
    ## ## ## ## ## ## DD ## ##
    >b .. Ga .. ob X1 .. X2 ##
    ## ## ## ## ## ## ## ## ##`,
};
