"""Finding a Piper voice. Downloading one by name is the product's only use of the network."""

import errno
import re
from http import HTTPStatus
from pathlib import Path

from perceptron.files import located
from perceptron.messages import InputError, note

REPOSITORY = "rhasspy/piper-voices"
_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>x_low|low|medium|high)")
_DISK_FULL = re.compile(r"no space left|not enough space|quota exceeded", re.IGNORECASE)
_WAY_OUT = f"Give a name from {REPOSITORY} on Hugging Face, such as en_US-ljspeech-medium, or a local .onnx file."


def voice_files(voice: str) -> tuple[Path, Path]:
    """The voice's model and its settings."""
    if voice.lower().endswith(".onnx"):
        return _local(voice, voice), _local(voice, f"{voice}.json")
    if not (parts := _NAME.fullmatch(voice)):
        raise InputError(f"--voice {voice!r} is not a voice's name. {_WAY_OUT}")
    model = "{language}/{locale}/{speaker}/{quality}/".format_map(parts.groupdict()) + f"{voice}.onnx"
    if found := _cached(model):
        return found
    # The small file goes first, so that a wrong name fails before anything is announced.
    settings = _downloaded(voice, f"{model}.json", "main")
    note(f"Downloading the voice {voice} from {REPOSITORY}. This is done once.")
    revision = settings.parents[model.count("/")].name
    return _downloaded(voice, model, revision), settings


def _local(voice: str, name: str) -> Path:
    path = located(name)
    if not path.is_file():
        raise InputError(
            f"--voice {voice}: there is no file {path}. A voice is a .onnx file with its .onnx.json beside it."
        )
    return path


def _cached(model: str) -> tuple[Path, Path] | None:
    """A voice is pinned to the revision that it came from. The client would look only in the newest that it knows."""
    from huggingface_hub.constants import HF_HUB_CACHE

    revisions = Path(HF_HUB_CACHE, f"models--{REPOSITORY.replace('/', '--')}", "snapshots")
    for revision in sorted(revisions.glob("*")):
        files = revision / model, revision / f"{model}.json"
        if all(file.is_file() for file in files):
            return files
    return None


def _downloaded(voice: str, file: str, revision: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        # The voices are public, so the user's token stays at home.
        return Path(hf_hub_download(REPOSITORY, file, revision=revision, token=False))
    except Exception as error:  # The client lets through the errors of whichever HTTP library it uses.
        raise InputError(f"Cannot download the voice {voice}: {_trouble(error)}") from None


def _trouble(error: Exception) -> str:
    # A failed write names no file, and the Xet client gives only the system's words.
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or _DISK_FULL.search(str(error)):
        return "the disk is full. Free some space, or set HF_HOME to a folder on another disk."
    if isinstance(error, OSError) and error.filename:
        return f"cannot write {error.filename} ({error.strerror}). Set HF_HOME to another folder."
    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    if response is None:
        return "the server is out of reach. Connect to the network this once, or give --voice a local .onnx file."
    if response.status_code == HTTPStatus.NOT_FOUND:
        return f"there is no such voice. {_WAY_OUT}"
    return f"the server answered {response.status_code}. Try again later, or give --voice a local .onnx file."
