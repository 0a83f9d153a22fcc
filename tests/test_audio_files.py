"""Reading and writing sound files."""

import wave

import jax.numpy as jnp
import numpy as np
import pytest
import soundfile
from harness.sounds import noise, voice

import arrayprep as ap
from arrayprep import functional as F

DUET = np.stack([voice(40000, 16000, 140), voice(40000, 16000, 230)])
SUFFIXES = ["wav", "flac", "ogg", "mp3"]


def encoded(folder, suffix):
    F.write_audio(folder / f"duet.{suffix}", DUET, 16000)
    return (folder / f"duet.{suffix}").read_bytes()


@pytest.mark.parametrize(("suffix", "error"), [("WAV", 3e-5), ("flac", 3e-5), ("ogg", 0.03), ("mp3", 0.03)])
def test_round_trip(tmp_path, suffix, error):
    path = tmp_path / f"猫 café.{suffix}"
    F.write_audio(path, DUET, 16000)
    samples, rate = F.read_audio(str(path))
    assert (samples.shape, samples.dtype, rate) == (DUET.shape, np.float32, 16000)
    assert samples.flags.c_contiguous
    assert (samples - DUET).std() < error


@pytest.mark.parametrize(
    ("waveform", "frames"),
    [
        (np.int16([[1, -32768], [32767, 5]]), [1, 32767, -32768, 5]),
        (np.int32([2**30]), [16384]),
        (jnp.array([0.5, 1.0, 3.0, -3.0]), [16384, 32767, 32767, -32768]),
        (np.zeros(0), []),
    ],
)
def test_pythons_own_reader_agrees_and_loud_samples_are_clipped(tmp_path, waveform, frames):
    F.write_audio(tmp_path / "a.wav", waveform, 8000)
    with wave.open(str(tmp_path / "a.wav")) as sound:
        assert np.frombuffer(sound.readframes(9), "<i2").tolist() == frames
    assert (F.read_audio(tmp_path / "a.wav", dtype=float)[0].T.ravel() * 32768).tolist() == frames


@pytest.mark.parametrize("subtype", ["ulaw", "ALAW", "IMA_ADPCM", "NMS_ADPCM_32"])
@pytest.mark.parametrize("peak", [1.5, 1e6])
def test_telephone_codecs_clip_loud_samples_too(tmp_path, subtype, peak):
    loud = peak * np.sin(np.arange(2000) / 30)
    F.write_audio(tmp_path / "a.wav", loud, 8000, subtype=subtype)
    heard = F.read_audio(tmp_path / "a.wav")[0][0, :2000]
    assert np.median(np.abs(heard - loud.clip(-1, 1))) < 0.05  # ADPCM lags behind at each edge.


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("name", ["misnamed.raw", "misnamed.mp3", "bare"])
def test_the_content_tells_the_format(tmp_path, suffix, name):
    data = encoded(tmp_path, suffix)
    (tmp_path / name).write_bytes(data)
    np.testing.assert_array_equal(F.read_audio(tmp_path / name)[0], F.read_audio(data)[0])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_that_is_cut_short_is_refused_by_name(tmp_path, suffix):
    data = encoded(tmp_path, suffix)
    for kept in [0, 3, 30, 42, 100, len(data) // 2, len(data) - 1]:
        (tmp_path / "cut").write_bytes(data[:kept])
        with pytest.raises(ap.DecodeError, match=r"cannot read .*cut: "):
            F.read_audio(tmp_path / "cut")


@pytest.mark.parametrize(("container", "endian"), [("RF64", "FILE"), ("WAV", "BIG"), ("WAVEX", "FILE")])
def test_other_kinds_of_wav_are_read_whole_or_refused(tmp_path, container, endian):
    soundfile.write(tmp_path / "a", DUET.T, 16000, "FLOAT", endian, container)
    np.testing.assert_array_equal(F.read_audio(tmp_path / "a")[0], DUET)
    with pytest.raises(ap.DecodeError, match="cut short"):
        F.read_audio((tmp_path / "a").read_bytes()[:-8])


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_tag_at_the_end_does_no_harm(tmp_path, suffix):
    data = encoded(tmp_path, suffix)
    np.testing.assert_array_equal(F.read_audio(data + b"TAG".ljust(128))[0], F.read_audio(data)[0])


def test_an_mp3_with_a_tag_in_front_is_read_whole_or_refused(tmp_path):
    data = ID3_TAG + encoded(tmp_path, "mp3")
    assert F.read_audio(data)[0].shape == DUET.shape
    with pytest.raises(ap.DecodeError, match="cut short"):
        F.read_audio(data[:-100])


@pytest.mark.parametrize("length", [2_000_000_000, 10**9 - 36, 2**30 - 1, 0x7FFFF000, 0xFFFFFFFF])
def test_a_wav_that_was_written_to_a_pipe_is_read_to_its_end(tmp_path, length):
    data = encoded(tmp_path, "wav")
    assert F.read_audio(data[:40] + length.to_bytes(4, "little") + data[44:])[0].shape == DUET.shape


def test_a_flac_file_that_does_not_state_its_length_is_read_to_its_end(tmp_path):
    data = bytearray(encoded(tmp_path, "flac"))
    data[22:26] = bytes(4)
    np.testing.assert_allclose(F.read_audio(bytes(data))[0], DUET, atol=3e-5)


def test_an_mp3_of_varying_bit_rate_without_a_header_is_read_to_its_end(tmp_path):
    F.write_audio(tmp_path / "a.mp3", np.concatenate([noise(16000), np.zeros(64000)]), 16000)
    data = (tmp_path / "a.mp3").read_bytes()
    samples, _ = F.read_audio(data[data.index(data[:2], 50) :])
    assert 80000 <= samples.shape[1] < 82000  # The encoder's delay is no longer known, so it stays.


def test_files_of_which_only_a_part_would_be_read_are_refused(tmp_path):
    data = encoded(tmp_path, "wav")
    with pytest.raises(ap.DecodeError, match="never finished"):
        F.read_audio(data[:40] + bytes(4) + data[44:])
    with pytest.raises(ap.DecodeError, match="more than one stream"):
        F.read_audio(encoded(tmp_path, "ogg") * 2)


def test_foreign_missing_and_huge_files(tmp_path):
    with pytest.raises(ap.DecodeError, match="not a WAV, FLAC, OGG or MP3 file"):
        F.read_audio(b"<html>Not found</html>")
    with pytest.raises(FileNotFoundError, match="absent"):
        F.read_audio(tmp_path / "absent.wav")
    data = bytearray(encoded(tmp_path, "flac"))
    data[21] |= 0x0F  # The top bits of the count of samples.
    with pytest.raises(ValueError, match="max_output_bytes"):
        F.read_audio(bytes(data))


@pytest.mark.parametrize(
    ("name", "waveform", "options", "error", "message"),
    [
        ("a.m4a", DUET, {}, ValueError, "must end in one of .wav"),
        ("a.wav", DUET.T, {}, ValueError, r"\(channels, time\).* got \(40000, 2\)"),
        ("a.wav", [0.0, np.nan], {}, ValueError, "NaN"),
        ("a.wav", [0, 1], {}, TypeError, "got int64"),
        ("a.flac", DUET, {"subtype": "FLOAT"}, ValueError, "subtype must be one of .*PCM_24"),
        ("a.flac", DUET[:, :0], {}, ValueError, "empty"),
        ("a.mp3", DUET, {"sample_rate": 12345}, ValueError, "at 12345 Hz"),
        ("a.ogg", DUET, {"sample_rate": 384000}, ValueError, "from 1 to 200000"),
        ("a.mp3", np.zeros((3, 99)), {}, ValueError, "3 channel"),
    ],
)
def test_a_refused_write_leaves_the_old_file(tmp_path, name, waveform, options, error, message):
    (tmp_path / name).write_bytes(b"old")
    with pytest.raises(error, match=message):
        F.write_audio(tmp_path / name, waveform, **{"sample_rate": 16000, **options})
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


ID3_TAG = b"ID3\3\0\0\0\0\2\0" + bytes(256)


@pytest.mark.parametrize(
    ("suffix", "between"),
    [("mp3", b""), ("mp3", b"TAG".ljust(128) + ID3_TAG), ("wav", b""), ("flac", b"")],
    ids=len,
)
def test_joined_files_are_not_read_as_the_first_alone(tmp_path, suffix, between):
    with pytest.raises(ap.DecodeError, match="more than one stream"):
        F.read_audio(between.join([encoded(tmp_path, suffix)] * 3))


def test_bare_mp3_streams_of_two_sample_rates_are_refused(tmp_path):
    streams = []
    for rate in (16000, 44100):
        F.write_audio(tmp_path / "a.mp3", noise(40000), rate)
        data = (tmp_path / "a.mp3").read_bytes()
        streams.append(data[data.index(data[:2], 50) :])
    with pytest.raises(ap.DecodeError, match="more than one stream"):
        F.read_audio(b"".join(streams))


def test_an_mp3_may_count_its_tag_or_end_in_a_picture(tmp_path):
    data = encoded(tmp_path, "mp3")
    counted = data.replace(len(data).to_bytes(4), len(ID3_TAG + data).to_bytes(4), 1)
    for good in (ID3_TAG + counted, data + b"APETAGEX" + np.random.default_rng(0).bytes(200_000)):
        np.testing.assert_array_equal(F.read_audio(good)[0], F.read_audio(data)[0])


def ogg_checksum(page):
    total = 0
    for byte in page:
        total ^= byte << 24
        for _ in range(8):
            total = total << 1 ^ (0x104C11DB7 if total >> 31 else 0)
    return total.to_bytes(4, "little")


def test_an_ogg_file_needs_no_end_flag(tmp_path):
    data = encoded(tmp_path, "ogg")
    page = bytearray(data[data.rindex(b"OggS") :])
    page[5], page[22:26] = page[5] & 3, bytes(4)
    page[22:26] = ogg_checksum(page)
    samples, _ = F.read_audio(data[: -len(page)] + page)
    np.testing.assert_array_equal(samples[:, :40000], F.read_audio(data)[0])


def test_an_ogg_file_of_another_codec_is_not_called_damaged():
    with pytest.raises(ap.DecodeError, match="FLAC in Ogg"):
        F.read_audio(b"OggS\0\2" + bytes(20) + b"\1\x33\x7fFLAC" + bytes(46))


@pytest.mark.parametrize("container", ["WAV", "W64", "AIFF", "AU", "CAF", "VOC", "FLAC", "OGG", "MP3"])
def test_a_file_that_lost_its_middle_is_refused(tmp_path, container):
    soundfile.write(tmp_path / "a", np.tile(DUET, 3).T, 16000, format=container)
    data = (tmp_path / "a").read_bytes()
    assert F.read_audio(data)[0].shape == (2, 120000)
    with pytest.raises(ap.DecodeError):
        F.read_audio(data[: len(data) // 2] + data[len(data) // 2 + 1000 :])


def test_a_wav_whose_length_is_wrong_is_refused(tmp_path):
    data = encoded(tmp_path, "wav")
    with pytest.raises(ap.DecodeError, match="never finished"):
        F.read_audio(data[:40] + (4096).to_bytes(4, "little") + data[44:])
    with pytest.raises(ap.DecodeError, match="cut short"):
        F.read_audio(data[:40] + (1_234_567_890).to_bytes(4, "little") + data[44:])
