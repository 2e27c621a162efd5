"""Sounds that need unpadding or decoding, and songs."""

import io
import struct
import sys

import numpy
import pytest
import soundfile

from made_inputs import item, pack_project, sine, tone
from packing import chunk, fmt, pack, refusal, wav
from read_assets import read_song, read_sound


def padded(bits, slot, samples):
    header = struct.pack("<HHIIHH", 1, 1, 8000, 8000 * slot, slot, bits)
    return wav(chunk(b"fmt ", header), chunk(b"data", samples))


@pytest.mark.parametrize(
    "slots", ["00563412 00aacbed", "56341200 aacbedff", "56341200 aacbed00"], ids=range(3)
)
def test_padding_is_taken_off_either_end_of_a_sample(tmp_path, slots):
    sound = read_sound(pack(tmp_path, {"a.wav": padded(24, 4, bytes.fromhex(slots))})["a"])
    assert (sound.format, sound.samples.hex()) == ((1, 1, 8000, 24), "563412aacbed")
    assert sound.timing == (0, 2, 0)


def test_padding_that_holds_data_is_refused(tmp_path):
    message = refusal(tmp_path, {"a.wav": padded(24, 4, bytes(range(1, 9)))})
    assert "do not fill its frames of 4 bytes" in message


@pytest.mark.parametrize(
    ("byte_rate", "block", "bits"), [(16000, 2, 12), (16000, 4, 16), (16000, 0, 16), (1, 2, 16)]
)
def test_a_header_with_one_odd_size_keeps_its_samples(tmp_path, byte_rate, block, bits):
    header = struct.pack("<HHIIHH", 1, 1, 8000, byte_rate, block, bits)
    data = wav(chunk(b"fmt ", header), chunk(b"data", b"\x10\x01\x20\x02"))
    sound = read_sound(pack(tmp_path, {"a.wav": data})["a"])
    assert (sound.format, sound.samples) == ((1, 1, 8000, 16), b"\x10\x01\x20\x02")


def assert_is_the_tone(samples):
    assert len(samples) >= len(sine())
    assert numpy.abs(samples[: len(sine())] - sine())[500:-500].max() < 0.05


def effect(result):
    assert result.status == 0, result.messages
    return read_sound(result.files["a.xnb"])


@pytest.mark.parametrize(
    ("name", "kind", "subtype", "options"),
    [
        *(("a.wav", "WAV", each, {}) for each in ("MS_ADPCM", "IMA_ADPCM", "ALAW", "ULAW")),
        *(("a.wav", "WAV", each, {}) for each in ("DOUBLE", "PCM_24", "PCM_32")),
        ("a.wav", "WAV", "PCM_16", {"endian": "BIG"}),
        ("a.wav", "RF64", "PCM_16", {}),
        ("a.aiff", "AIFF", None, {}),
        ("a.flac", "FLAC", None, {}),
        ("a.ogg", "OGG", None, {}),
        ("a.mp3", "MP3", None, {}),
    ],
)
def test_a_sound_effect_becomes_16_bit_pcm(tmp_path, capsys, name, kind, subtype, options):
    files = {name: tone(kind, subtype, **options)}
    sound = effect(pack_project(tmp_path, capsys, item(name, "SoundEffectProcessor"), files))
    assert sound.format == (1, 1, 44100, 16)
    assert_is_the_tone(numpy.frombuffer(sound.samples, "<i2") / 32768)


def test_a_lower_quality_is_a_warning(tmp_path, capsys):
    project = item("a.wav", "SoundEffectProcessor", Quality="Low")
    result = pack_project(tmp_path, capsys, project, {"a.wav": tone("WAV")})
    assert "Quality 'Low' is built as 'Best'" in result.messages
    assert effect(result).timing == (0, 22050, 500)


@pytest.mark.parametrize(
    ("header", "warning"),
    [(fmt(channels=6), "cannot play 6 channels"), (fmt(bits=32), "plays 32-bit PCM as noise")],
    ids=range(2),
)
def test_what_monogame_cannot_play_is_a_warning(tmp_path, capsys, header, warning):
    files = {"a.wav": wav(header, chunk(b"data", bytes(24)))}
    pack(tmp_path, files)
    assert warning in capsys.readouterr().err
    pack(tmp_path, files, "--no-dotnet-warnings")
    assert capsys.readouterr().err == ""


def song(folder, capsys, name, data, **parameters):
    project = item(f"music/{name}", "SongProcessor", **parameters)
    return pack_project(folder, capsys, project, {f"music/{name}": data})


ID3 = b"ID3\3\0\0\0\0\1\0" + bytes(128)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.wav", tone("WAV")),
        ("a.flac", tone("FLAC")),
        ("a.mp3", tone("MP3")),
        ("a.mp3", ID3 + tone("MP3")),
        ("a.mp3", bytes(626) + tone("MP3")),
        ("a.mp3", ID3 + bytes(99) + tone("MP3")),
    ],
    ids=range(6),
)
def test_a_song_becomes_ogg_vorbis_and_is_the_same_on_every_run(tmp_path, capsys, name, data):
    result = song(tmp_path, capsys, name, data)
    assert read_song(result.files["music/a.xnb"]) == ("a.ogg", 500)
    with soundfile.SoundFile(io.BytesIO(result.files["music/a.ogg"])) as media:
        assert media.subtype == "VORBIS"
        assert_is_the_tone(media.read())
    assert song(tmp_path, capsys, name, data) == result


@pytest.mark.parametrize(("rate", "channels"), [(44100, 1), (48000, 2), (24000, 1), (8000, 2)])
def test_an_mp3_is_decoded_to_its_end_whatever_its_header_says(tmp_path, capsys, rate, channels):
    noise = numpy.random.default_rng(1).uniform(-0.5, 0.5, (rate // 4, channels))
    soundfile.write(
        out := io.BytesIO(), numpy.pad(noise, ((0, rate * 7 // 4), (0, 0))), rate, format="MP3"
    )
    whole = out.getvalue()
    picture = b"APETAGEX" + whole[:4] + b"\xff" * 999
    files = {
        "a.mp3": whole + picture,
        "b.mp3": whole[whole.index(whole[:2], 100) :],
        "c.mp3": whole + b"TAG" + bytes(125) + ID3 + whole,
    }
    project = "".join(item(name, "SoundEffectProcessor") for name in files)
    result = pack_project(tmp_path, capsys, project, files)
    a, b, c = (read_sound(result.files[f"{name}.xnb"]).timing[2] for name in "abc")
    assert a == 2000
    assert 2000 <= b <= 2300
    assert 4000 <= c <= 4300


def test_quality_sets_a_songs_size(tmp_path, capsys):
    sizes = [
        len(song(tmp_path, capsys, "a.wav", tone("WAV"), Quality=quality).files["music/a.ogg"])
        for quality in ("Low", "Medium", "Best")
    ]
    assert sizes == sorted(set(sizes))


def test_ogg_vorbis_is_copied_and_a_project_may_copy_it_too(tmp_path, capsys):
    files = {"a.ogg": tone("OGG"), "b.txt": "b"}
    result = pack_project(tmp_path, capsys, "/build:a.ogg\n/copy:a.ogg", files)
    assert (result.status, result.files["a.ogg"]) == (0, files["a.ogg"])
    result = pack_project(tmp_path, capsys, "/build:a.ogg\n/copy:b.txt;a.ogg", files)
    assert "b.txt: error: it would write 'a.ogg', and so would a.ogg" in result.messages


def atom(name, body):
    return struct.pack(">I4s", 8 + len(body), name) + body


def test_aac_is_copied_with_a_warning(tmp_path, capsys):
    timing = atom(b"mvhd", struct.pack(">12x2I80x", 1000, 2500))
    data = atom(b"ftyp", b"M4A " + bytes(4)) + atom(b"moov", timing) + atom(b"mdat", bytes(99))
    result = song(tmp_path, capsys, "a.m4a", data)
    assert "the song is copied as it is" in result.messages
    assert read_song(result.files["music/a.xnb"]) == ("a.m4a", 2500)
    assert result.files["music/a.m4a"] == data


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a sound in a known format"),
        (bytes(999), "not a sound in a known format"),
        (tone("WAV")[:-100], "cut short"),
        (tone("FLAC")[:-900], "the sound is damaged"),
        (tone("WAV", rate=500), "Ogg Vorbis cannot hold 1 channels at 500 Hz"),
    ],
    ids=range(5),
)
def test_a_bad_song_is_named_with_its_cause(tmp_path, capsys, data, cause):
    result = song(tmp_path, capsys, "a.wav", data)
    assert (result.status, result.files) == (2, {})
    assert cause in result.messages


def test_without_soundfile_it_says_what_to_install(tmp_path, capsys, monkeypatch):
    data = tone("OGG")
    monkeypatch.setitem(sys.modules, "soundfile", None)
    assert "pip install soundfile" in song(tmp_path, capsys, "a.ogg", data).messages
