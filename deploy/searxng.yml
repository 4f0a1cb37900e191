use_default_settings: true
server:
  # Only Postern can reach it, and Postern has quotas of its own.
  limiter: false
search:
  # Postern asks for JSON, which SearXNG refuses by default.
  formats: [html, json]
