"""Sound files as SoundEffect objects."""

import struct
from dataclasses import replace

from gfgen.pack import audio
from gfgen.pack.container import blob
from gfgen.pack.errors import PackError, UnsupportedError, Warn
from gfgen.pack.options import Options
from gfgen.pack.wav import PCM, Samples, Wav, bytes_of_each, is_wav

_ADVICE = "export it as a 16-bit PCM WAV"
_OTHER_WAVS = (b"RIFX", b"RF64", b"riff")  # Big-endian, and the two with 64-bit sizes.


def sound_effect(data: bytes, any_format: bool, options: Options, warn: Warn) -> bytes:
    wav = Wav(data) if is_wav(data) else None
    samples = (wav and wav.samples()) or _decoded(data, wav, any_format)
    if options.narrow_samples and samples.tag == PCM and samples.bits > 16:
        width = samples.bits // 8
        samples = replace(samples, bits=16, data=bytes_of_each(samples.data, width, width - 2, 2))
    frames, frame_size = samples.frames, samples.frame_size
    if frames == 0:
        raise PackError("the sound has no samples")
    tag, channels, rate, bits = samples.tag, samples.channels, samples.rate, samples.bits
    if options.dotnet_warnings and channels > 2:
        warn(f"MonoGame cannot play {channels} channels; for it, export mono or stereo")
    if options.dotnet_warnings and (tag, bits) == (PCM, 32):
        warn(f"MonoGame plays 32-bit PCM as noise; for it, {_ADVICE}")
    loop = wav.loop(frames, warn) if wav else (0, frames)
    try:
        header = struct.pack(
            "<HHIIHHH", tag, channels, rate, rate * frame_size, frame_size, bits, 0
        )
        timing = struct.pack("<iii", *loop, frames * 1000 // rate)
    except struct.error:
        raise PackError(f"{channels} channels at {rate} Hz do not fit a SoundEffect") from None
    return b"".join((blob(header), blob(samples.data[: frames * frame_size]), timing))


def _decoded(data: bytes, wav: Wav | None, any_format: bool) -> Samples:
    if not (wav or any_format or data.startswith(_OTHER_WAVS)):
        raise PackError(f"not a RIFF WAVE file; {_ADVICE}")
    if samples := audio.decode(data):
        return samples
    if wav:
        raise PackError(f"this {wav.encoding} cannot be packed, as it does not decode; {_ADVICE}")
    if audio.only_copied_as(data):
        raise UnsupportedError(f"WMA and AAC cannot be decoded; {_ADVICE}")
    raise PackError(f"not a sound in a known format; {_ADVICE}")
