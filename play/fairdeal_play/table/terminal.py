"""Shows the table full screen, and redraws it above the line that the player types on."""

import re
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

from prompt_toolkit import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import TextArea

from fairdeal_play.table.narration import Line
from fairdeal_play.table.screen import screen
from fairdeal_play.table.session import Session

TICK_SECONDS = 0.1

_RED_CARD = re.compile(r"((?:10|[2-9AJQK])[♥♦])")
_STYLES = {
    "heading": "reverse",
    "hurry": "bold bg:ansired ansiwhite",
    "faint": "ansibrightblack",
    "strong": "bold",
    "result": "bold ansigreen",
    "sum": "ansigreen",
    "news": "bold",
    "refusal": "bold ansiyellow",
    "guide": "ansicyan",
    "red": "ansibrightred",
}


class Terminal:
    """Commands run in a thread of their own, so that a slow server never holds up typing or Ctrl-C."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._typed: SimpleQueue[str] = SimpleQueue()
        self._lines: list[Line] = []
        self._closed = threading.Event()
        self._input = TextArea(prompt="> ", multiline=False, wrap_lines=False, height=1, accept_handler=self._accept)
        keys = KeyBindings()
        keys.add("c-c")(lambda _: self._exit(KeyboardInterrupt))
        keys.add("c-d")(self._end_of_input)
        self._app: Application[None] = Application(
            Layout(HSplit([Window(FormattedTextControl(self._fragments)), self._input]), self._input),
            key_bindings=keys,
            style=Style.from_dict(_STYLES),
            full_screen=True,
        )

    def run(self) -> None:
        try:
            self._app.run(pre_run=threading.Thread(target=self._work, daemon=True).start)
        finally:
            self._closed.set()

    def _work(self) -> None:
        session = self._session
        try:
            while not session.is_over and not self._closed.is_set():
                size = self._app.output.get_size()
                lines = screen(session, max(size.columns, 20), max(size.rows - 1, 1))
                if lines != self._lines:
                    self._lines = lines
                    self._app.invalidate()
                with suppress(Empty):
                    session.enter(self._typed.get(timeout=TICK_SECONDS))
                session.refresh()
        except Exception as error:
            session.connection.failure = error
        if loop := self._app.loop:
            with suppress(RuntimeError):  # the player closed it first
                loop.call_soon_threadsafe(self._exit)

    def _exit(self, error: type[BaseException] | None = None) -> None:
        if not self._app.is_running or self._app.is_done:
            return
        if error:
            self._app.exit(exception=error)
        else:
            self._app.exit()

    def _accept(self, buffer: Buffer) -> bool:
        for line in buffer.text.splitlines() or [""]:
            self._typed.put(line)
        return False

    def _end_of_input(self, _: KeyPressEvent) -> None:
        if self._input.text:
            self._input.buffer.delete()
        else:
            self._typed.put("quit")

    def _fragments(self) -> StyleAndTextTuples:
        fragments: StyleAndTextTuples = []
        for text, style in self._lines:
            for index, part in enumerate(_RED_CARD.split(text)):
                is_red = index % 2 and style not in ("heading", "hurry")
                fragments.append((f"class:{style or 'plain'}{',red' if is_red else ''}", part))
            fragments.append(("", "\n"))
        return fragments[:-1]
