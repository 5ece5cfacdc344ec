BEGIN TRANSACTION;
CREATE TABLE websearch_attempts (
    id INTEGER PRIMARY KEY, at REAL, job TEXT, label TEXT, outcome TEXT, seconds REAL, reason TEXT);
INSERT INTO "websearch_attempts" VALUES(1,1800000000.0,'search','spent','failed',0.0,'out of credit');
INSERT INTO "websearch_attempts" VALUES(2,1800000000.0,'search','sound','ok',0.0,'');
INSERT INTO "websearch_attempts" VALUES(3,1800000000.0,'answer','oracle','ok',3.57580000240886874962e-05,'');
CREATE TABLE websearch_cache (key TEXT PRIMARY KEY, stored REAL, expires REAL, size INTEGER, value BLOB);
INSERT INTO "websearch_cache" VALUES('search:20705337b70723f9565ba446a255c45153a2b5d74af5c7bd79810cbeaa2fa2d2',1800000000.0,1800003600.0,172,CAST('{"provider": "sound", "rows": [{"title": "潮汐 tides", "url": "https://a.example/", "snippet": "About tides.", "published_at": "2026-03-09", "score": null}], "notes": []}' AS BLOB));
INSERT INTO "websearch_cache" VALUES('answer:b65009875fbb46b0c45c04a174bc3860ab0f7a0ccaa27098abde941bf57a444b',1800000000.0,1800003600.0,719,CAST('{"query": "tides?", "depth": "deep", "text": "High [1].", "sources": [{"number": 1, "url": "https://a.example/", "title": "Tides", "published_at": null, "searched": true, "warnings": []}], "citations": [{"source": 1, "claim": "High.", "passage": "Very high.", "warnings": []}], "sub_queries": ["a"], "segments": [{"query": "a", "text": "b", "sources": [{"number": 1, "url": "https://a.example/", "title": "Tides", "published_at": null, "searched": true, "warnings": []}], "warnings": [], "error": null}], "status": "complete", "model": "", "elapsed_s": 0.0, "usage": {"input_tokens": 10, "output_tokens": 2, "total_tokens": 12, "cached_tokens": 0, "reasoning_tokens": 0, "model_calls": 0}, "cached": false, "notes": []}' AS BLOB));
CREATE TABLE websearch_format (version INTEGER PRIMARY KEY);
INSERT INTO "websearch_format" VALUES(1);
CREATE TABLE websearch_lookups (minute INTEGER PRIMARY KEY, hits INTEGER, total INTEGER);
INSERT INTO "websearch_lookups" VALUES(30000000,0,2);
CREATE TABLE websearch_state (name TEXT PRIMARY KEY, value TEXT);
INSERT INTO "websearch_state" VALUES('search','[{"spent#e3b0c442": {"label": "spent", "used_at": 1800000000, "credit": -0.5, "starts": [1800000000], "latencies": [], "waited": 0.0, "failures": 1, "failed_at": 1800000000, "fault": "NO_CREDIT", "reason": "out of credit", "cooling_until": 1800003600, "told_to_wait": false}, "sound#e3b0c442": {"label": "sound", "used_at": 1800000000, "credit": 0.5, "starts": [1800000000], "latencies": [0], "waited": 0.0, "failures": 0, "failed_at": 0.0, "fault": "", "reason": "", "cooling_until": 0.0, "told_to_wait": false}}, {"vendors": 1.07}]');
CREATE INDEX websearch_cache_age ON websearch_cache (stored, expires, size);
COMMIT;
