"""Coverage-guided fuzzers. They need atheris, and take libFuzzer's flags."""
