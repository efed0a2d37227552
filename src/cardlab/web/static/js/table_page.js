// A table's page: the waiting room until the game starts, and then the game.
import { h, put, toast } from "./dom.js";
import { header, loadGameScript } from "./game_screen.js";
import { notice } from "./lobby.js";
import { connect } from "./net.js";
import { Notices } from "./notices.js";
import { Play } from "./play.js";
import { oldTablePage } from "./table_list.js";
import { waitingRoom } from "./waiting_room.js";

export function tablePage(root, menu, signal, table) {
  let play, waiting;
  let handled = Promise.resolve();

  async function handle(frame) {
    if (signal.aborted) {
      return;
    }
    if (frame.type === "closed" && frame.table) {
      oldTablePage(root, menu, frame.table);
    } else if (frame.type === "closed") {
      notice(root, frame.reason);
    } else if (frame.type === "refused") {
      (play ? play.refused.bind(play) : toast)(frame.reason);
    } else if (frame.type === "hint") {
      play.showHint(frame);
    } else {
      await showTable(frame);
    }
  }

  async function showTable(frame) {
    // An edit may have renamed the game since the menu was fetched.
    const game = menu.games.find(({ name }) => name === frame.game) ?? {
      name: frame.game,
      title: frame.game,
      champion: "the champion",
    };
    const script = await loadGameScript(game);
    if (signal.aborted) {
      return;
    }
    if (frame.started) {
      play ??= new Play(root, table, game, script, send, signal);
      notices.show(frame);
      play.show(frame);
    } else {
      waiting ??= waitingRoom(root, menu, table, game, send);
      notices.show(frame);
      waiting(frame);
    }
  }

  // Frames wait their turn while the game's script loads.
  const onFrame = (frame) => {
    handled = handled.then(() => handle(frame)).catch(reportError);
  };
  const onLost = () => {
    notices.disconnected();
    if (play) {
      play.disconnected();
    } else {
      toast("no connection to the table; trying again");
    }
  };
  const send = connect(table, signal, onFrame, onLost);
  const notices = new Notices(root, table, send, signal);
  put(root, header("cardlab"), h("main.page", null, h("p.muted", null, "Finding the table…")));
}
