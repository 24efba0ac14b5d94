"""What a file's name suggests that it is. Content decides wherever it can."""

import re

_LANGUAGES = (
    r"py[iw]?|[cm]?[jt]sx?|vue|svelte|s?css|java|kt|scala|go|rs|rb|php|cs|swift|[ch](?:pp)?|cc|r|sql|sh|bat|ps1"
)
PROGRAM = re.compile(
    rf"(?i)\.(?:{_LANGUAGES}|pyc|toml|ini|cfg|lock|map|so|exe|dll|class|jar|whl|woff2?|[ot]tf|ico|svg)$"
)
SOURCE = re.compile(rf"(?i)\.(?:{_LANGUAGES}|html?|astro|dart|lua|exs?|hs|jl|ml|zig|glsl)$")
GENERATED = re.compile(r"(?i)(?:^|/)(?:dist|build|out|target|vendor|coverage|\.next|\.astro)/|\.min\.\w+$")
DATA = re.compile(r"(?i)\.(?:jsonl?|ndjson|ya?ml|xml|zstd?|gz|zip|db|sqlite3?|mp[34]|wav|mov|webm)$")
PICTURE = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|heic|tiff?|bmp|mov|mp4|webm)$")
PROSE = re.compile(r"(?i)\.(?:md|markdown|rst|docx|pdf|odt|html?)$")
CLOSED = re.compile(r"(?i)\.(?:doc|odt|fodt|rtf|pages|tex|ipynb|gdoc|xlsx?|ods|numbers|pptx?|one)(?:$|/)")
LOG_NAME = re.compile(r"(?i)session|transcript|capture|evidence|conversation|chat|rollout|(?<![a-z])logs?\b")
WRITEUP_NAME = re.compile(r"(?i)write.?up|report|answers|reflection")
MEDIA = re.compile(r"(?i)\.(?:png|jpe?g|gif|webp|heic|tiff?|bmp|mov|mp[34]|webm|mkv|avi|wav|m4[av])$")
DATA_SET = re.compile(r"(?i)\.(?:[ct]sv|parquet|np[yz]|h5|pkl|pth?|onnx|safetensors|gguf)$")
DRAFT_MARKER = ".studio.json"
