"""Prints the seconds that the usual design takes for each of a few questions, on one thread.

That is a BERT-base encoder and decoder with five beams. The weights are untrained, which costs the same.
"""

import time

import torch
from transformers import BertConfig, EncoderDecoderConfig, EncoderDecoderModel

TOKENS_IN, TOKENS_OUT, BEAMS, QUESTIONS = 100, 30, 5, 5


def time_question(model: EncoderDecoderModel) -> float:
    question = torch.randint(1000, 30000, (1, TOKENS_IN))
    began = time.perf_counter()
    answer = model.generate(
        question,
        attention_mask=torch.ones_like(question),
        num_beams=BEAMS,
        min_new_tokens=TOKENS_OUT,
        max_new_tokens=TOKENS_OUT,
        decoder_start_token_id=101,
        eos_token_id=102,
        pad_token_id=0,
        use_cache=True,
    )
    assert answer.shape == (1, 1 + TOKENS_OUT)
    return time.perf_counter() - began


@torch.inference_mode()
def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    config = EncoderDecoderConfig.from_encoder_decoder_configs(BertConfig(), BertConfig())
    model = EncoderDecoderModel(config).to(torch.bfloat16).eval()
    time_question(model)  # warms up
    print([time_question(model) for _ in range(QUESTIONS)])


if __name__ == "__main__":
    main()
