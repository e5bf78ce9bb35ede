// Spoilers. A line has a letter for each turn: n, e, s or w steps or pushes that way, a capital throws, a dot waits.
import { DIRECTIONS } from './board.js';
import { commandToward, type Command } from './commands.js';
import type { View } from './world.js';

/** By level: a winning line for one seat, and a pair of lines for two. None depends on the seed. */
export const solutions: Record<string, { solo: [string]; duo: [string, string] }> = {
  foyer: {
    solo: ['eesseeenneeees.nwwwwsswwwswsWssw'],
    duo: ['eesseeenneeeeWwwwwsswwwswsssw', 'eee.eessnnwennsswwssWwwssewe.'],
  },
  carousel: {
    solo: ['eeews.nssWeeeennnenesssswwwwwwwSwww'],
    duo: ['eeewswwwSeeens.sn.seeweweeeneeswwwwwwwwww', 'sseseeeeeeennnenesssswwwwwswwnwws.w...n.s'],
  },
  powder: {
    solo: ['sseeeeennses.eene...e...ns...swwwwwswwwwssWseee'],
    duo: [
      'se.ee.s.ee.e.w.s.nnwwswwsnssswsn.seeeewe.....wwnwseee',
      'eneeee.weeeenne...es...swWwwwwsew..nsnsewwwwwssseee.e',
    ],
  },
  gallery: {
    solo: ['neennWeseessseeewwwnneeeeesesssWnnnnnnwwswwwwSwwsswwssw'],
    duo: ['nEeee.neensssne.eeeesesssW..Wnnnwnnwwwwwwwswwsssw', 'n.nnWseessseeewwwnneeneeeenSwwwwswwwwwesww.ssse..'],
  },
  chain: {
    solo: ['seSnnwnnsseE'],
    duo: ['n..nnsseE', 'nese....e'],
  },
};

/** The command that a letter stands for. */
export function commandOf(view: View, seat: string, letter: string): Command {
  const direction = DIRECTIONS.find((each) => each[0] === letter.toLowerCase());
  if (direction === undefined) return { verb: 'wait' };
  return letter === direction[0] ? commandToward(view, seat, direction) : { verb: 'throw', direction };
}
