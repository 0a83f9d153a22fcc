"""Build the input of OpenAI's Whisper from arrayprep's ops, check it against transformers, and transcribe.

    pip install '.[cpu,audio]' torch transformers piper-tts
    python examples/whisper_input.py [FILE]

Without a file, a Piper voice speaks a sentence, and the transcript must match it. The first run
downloads that voice and openai/whisper-tiny.
"""

import argparse
import io
import re
import sys
import wave

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from arrayprep import MelType, NormType, functional as F, ops

MODEL = "openai/whisper-tiny"
VOICES, VOICE = "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
SENTENCE = "The weather is very nice today, and we are going to the park."
RATE = 16000
SAMPLES = 30 * RATE
TOLERANCE = 1e-4

log_mel = ops.Compose(
    [
        ops.PadEnd([SAMPLES]),
        ops.MelSpectrogram(
            RATE, 400, hop_length=160, n_mels=80, norm=NormType.SLANEY, mel_scale=MelType.SLANEY
        ),
        lambda mels: mels[..., :-1],
        ops.AmplitudeToDB(top_db=80),
        lambda decibels: decibels / 40 + 1,
    ]
)


def spoken(sentence):
    """The bytes of a WAV file."""
    from piper import PiperVoice, SynthesisConfig

    voice = PiperVoice.load(*(hf_hub_download(VOICES, f"{VOICE}{end}") for end in (".onnx", ".onnx.json")))
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        voice.synthesize_wav(sentence, sound, SynthesisConfig(noise_scale=0, noise_w_scale=0))
    return file.getvalue()


def words(text):
    return re.findall(r"\w+", text.lower())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", nargs="?", help="English speech; its first 30 seconds are used")
    file = parser.parse_args().file

    channels, rate = F.read_audio(file or spoken(SENTENCE))
    waveform = F.resample(channels.mean(axis=0), rate, RATE)[:SAMPLES]
    features = log_mel(waveform)

    processor = WhisperProcessor.from_pretrained(MODEL)
    [theirs] = processor.feature_extractor(waveform, sampling_rate=RATE).input_features
    gap = np.abs(features - theirs).max()
    print(f"Features of shape {features.shape}, at most {gap:.1e} from those of transformers")

    model = WhisperForConditionalGeneration.from_pretrained(MODEL)
    tokens = model.generate(torch.from_numpy(features[None]), language="en", task="transcribe")
    [transcript] = processor.batch_decode(tokens, skip_special_tokens=True)
    print(f"Transcript: {transcript.strip()}")

    if not gap <= TOLERANCE:
        sys.exit(f"The features differ by more than {TOLERANCE}.")
    if not file and words(transcript) != words(SENTENCE):
        sys.exit(f"The sentence was: {SENTENCE}")


if __name__ == "__main__":
    main()
