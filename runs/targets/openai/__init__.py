"""Chat completions, as OpenAI, Azure, vLLM, Ollama and llama.cpp offer them."""
