"""Saves an untrained model of a few weights, with a real tokenizer, to a folder."""

import json
import sys

import torch
import transformers

name, folder = json.load(sys.stdin)
torch.manual_seed(0)
config = transformers.LlamaConfig(
    vocab_size=transformers.AutoConfig.from_pretrained(name).vocab_size,
    hidden_size=32,
    intermediate_size=64,
    num_hidden_layers=1,
    num_attention_heads=2,
    initializer_range=0.2,
)
transformers.LlamaForCausalLM(config).save_pretrained(folder)
transformers.AutoTokenizer.from_pretrained(name).save_pretrained(folder)
print(json.dumps(folder))
