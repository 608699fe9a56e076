"""Open JupyterLab, and pass it the options that are not ours."""

import argparse
import os
from pathlib import Path
from urllib.parse import quote


def accept_options(parser: argparse.ArgumentParser) -> None:
    """Let a command take JupyterLab's options, which it then finds in `arguments.lab`."""
    parser.set_defaults(lab=[])
    parser.epilog = "Any other option, such as --port 9000 or --no-browser, goes to JupyterLab."


def parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    arguments, unknown = parser.parse_known_args(words)
    if not unknown or "lab" not in arguments:
        return parser.parse_args(words)
    from jupyterlab.labapp import LabApp

    joined: list[str] = []  # --port 9000 becomes --port=9000, or 9000 would be taken for a folder
    for word in words:
        last = joined[-1] if joined else ""
        if (
            last.startswith("--")
            and "=" not in last
            and (last[2:] in LabApp.aliases or "." in last)
        ):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    arguments, options = parser.parse_known_args(joined)
    for option in options:
        name = option.lstrip("-").split("=")[0]
        if option[:1] != "-" or not ("." in name or name in LabApp.aliases | LabApp.flags):
            parser.error(f"neither nnhelpers nor JupyterLab knows {option}")
    arguments.lab = options
    return arguments


def launch(notebook: Path, options: list[str]) -> None:
    """Serve a notebook's folder until Ctrl-C. It runs in this process, which so gets the Ctrl-C."""
    from jupyterlab.labapp import LabApp

    # labconfig/, beside this file, turns off Jupyter's news and its prompt, for this server alone.
    places = [str(Path(__file__).parent), os.environ.get("JUPYTER_CONFIG_PATH")]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, places))
    address = f"--LabApp.default_url=/lab/tree/{quote(notebook.name)}"
    LabApp.launch_instance([f"--ServerApp.root_dir={notebook.parent}", address, *options])
