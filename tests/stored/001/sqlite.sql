BEGIN TRANSACTION;
CREATE TABLE blocks (
    environment_id BIGINT NOT NULL,
    number         INTEGER NOT NULL,
    snapshot_id    BIGINT NOT NULL,
    cells          BYTEA NOT NULL,
    PRIMARY KEY (environment_id, number, snapshot_id)
) WITHOUT ROWID;
INSERT INTO "blocks" VALUES(1,0,1,X'010500000000B842394106000000000000004863EE06');
INSERT INTO "blocks" VALUES(1,0,2,X'010500000000B0282D4106000000000000004863EE06');
INSERT INTO "blocks" VALUES(1,0,3,X'010500000000B842394106000000000000004863EE06');
INSERT INTO "blocks" VALUES(1,0,4,X'0105000000008CF8414106000000000000004863EE06');
INSERT INTO "blocks" VALUES(2,0,5,X'020100000000DE399A4103000000B6D2DC4A');
INSERT INTO "blocks" VALUES(2,0,6,X'030100000000DE399A4103000000B6D2DC4A');
CREATE TABLE branches (
    id         INTEGER PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    name       TEXT, -- NULL for a default branch that nobody has named yet.
    is_default BOOLEAN NOT NULL,
    UNIQUE (project_id, name)
);
INSERT INTO "branches" VALUES(1,1,'main',1);
CREATE TABLE changes (
    track_id       BIGINT NOT NULL REFERENCES tracks,
    position       BIGINT NOT NULL,
    kind           TEXT NOT NULL, -- step, drift or redefinition.
    series         INTEGER NOT NULL,
    since_position BIGINT NOT NULL, -- Of the last point before it.
    value_before   DOUBLE PRECISION NOT NULL,
    value_after    DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (track_id, position, kind, series)
) WITHOUT ROWID;
INSERT INTO "changes" VALUES(1,1000000001,'step',1,1000000000,955480.0,1655480.0);
CREATE TABLE commits (
    id          INTEGER PRIMARY KEY,
    project_id  BIGINT NOT NULL REFERENCES projects,
    hash        TEXT NOT NULL,   -- As short as an upload gave it, until the whole is known.
    tree        TEXT,
    parent      TEXT,
    title       TEXT,
    author      TEXT,
    time        BIGINT,          -- Of the commit, in seconds.
    depth       BIGINT,          -- How many first parents it has, if an upload said so.
    seen_at     BIGINT NOT NULL,
    state       TEXT,            -- Of its measuring: queued, measured or failed.
    error       TEXT,
    blame       BIGINT REFERENCES revisions, -- Weighs it against its parent.
    UNIQUE (project_id, hash)
);
INSERT INTO "commits" VALUES(1,1,'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa','bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb',NULL,NULL,NULL,NULL,NULL,1798912159,NULL,NULL,NULL);
INSERT INTO "commits" VALUES(2,1,'57e8a7776d6892a83f2a49678f8141f4fb883e62','cccccccccccccccccccccccccccccccccccccccc',NULL,NULL,NULL,NULL,NULL,1798912159,NULL,NULL,NULL);
INSERT INTO "commits" VALUES(3,1,'f5f65bde511aff50c72d5f5ada06a6ab3da29e9e','6625c4f8ef54807602c26e1cbe458ff6ba69904b',NULL,'Change','tare tests',1798912158,NULL,1798912159,'measured',NULL,NULL);
INSERT INTO "commits" VALUES(4,1,'5b09532912d2197ff6494984403788b9a1171f86','b478899646f08df2aab4bf978f3e13329ad516f4','f5f65bde511aff50c72d5f5ada06a6ab3da29e9e','Spin twice as long','tare tests',1798912158,NULL,1798912159,'measured',NULL,2);
INSERT INTO "commits" VALUES(5,1,'b3f75d3907a69c21122fcb11b5b8f1182f8a728a','478085a563f7f654a255037c1a9fd3afd1b7dd64','5b09532912d2197ff6494984403788b9a1171f86','Say so','tare tests',1798912159,NULL,1798912159,'measured',NULL,NULL);
CREATE TABLE environments (
    id         INTEGER PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    name       TEXT NOT NULL,
    imported   BOOLEAN NOT NULL,
    UNIQUE (project_id, name, imported)
);
INSERT INTO "environments" VALUES(1,1,'translator-248b3df70d54329e',0);
INSERT INTO "environments" VALUES(2,1,'imported',1);
CREATE TABLE histories (
    project_id  BIGINT PRIMARY KEY REFERENCES projects,
    rules       TEXT,                          -- The default branch's tare.yml.
    is_pushed   BOOLEAN NOT NULL DEFAULT FALSE, -- Since it was last fetched.
    followed_at TIMESTAMPTZ,
    error       TEXT                           -- Why it could not be fetched.
);
INSERT INTO "histories" VALUES(1,'{
 "build": "cc -O1 -g -c main.c && cc -o main main.o",
 "benchmarks": [
  {
   "name": "spin",
   "run": "./main"
  }
 ],
 "thresholds": {
  "wall_time": "1000000%",
  "cpu_time": "1000000%"
 }
}',0,'2027-01-02T17:49:24.921Z',NULL);
CREATE TABLE hooks (
    id         INTEGER PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    url        TEXT, -- Sealed by the vault, since a chat service's address is its secret.
    secret     TEXT, -- Sealed too.
    created_at TIMESTAMPTZ NOT NULL
);
INSERT INTO "hooks" VALUES(1,1,'+skcrcDiTJ8L2CWENQ+iBNxWodq/DKwP/TWRThM5cE36lGhTi/Uc8j7DJtX2E6+4Z1CKfrAsza9DfFk7jCAdG2NgLcZMHQ==','DWDPqZUGRwqD/FCnW4PhoZ8Bn6lPa6E8f5+s57g0ufyQ+/Dch+pfgdZ7Xuenuu0qfOB1Jhd1','2027-01-02T17:49:26.465Z');
CREATE TABLE jobs (
    id            INTEGER PRIMARY KEY,
    project_id    BIGINT NOT NULL REFERENCES projects,
    revision_id   BIGINT REFERENCES revisions,
    kind          TEXT NOT NULL,
    key           TEXT,             -- Tells it from others of its kind, until it ends.
    details       JSON NOT NULL,
    priority      INTEGER NOT NULL, -- The lowest goes first,
    is_fresh      BOOLEAN NOT NULL, -- and then one that goes on with what another began.
    labels        JSON NOT NULL,    -- What its worker must have,
    label_pattern TEXT NOT NULL,    -- and the same for LIKE.
    state         TEXT NOT NULL,    -- held, queued, running, and then ended or canceled.
    progress      TEXT,
    lease         TEXT,
    token_id      BIGINT REFERENCES tokens,
    worker        TEXT,
    lost_attempts INTEGER NOT NULL DEFAULT 0,
    created_at    TIMESTAMPTZ NOT NULL,
    started_at    TIMESTAMPTZ,
    expires_at    TIMESTAMPTZ,
    room_made_at  TIMESTAMPTZ,      -- When another job was last stopped for it.
    outage_since  TIMESTAMPTZ,      -- When it first found its repository out of reach,
    retry_at      TIMESTAMPTZ,      -- and until when no worker may take it.
    report        JSON              -- A part's, until they are merged.
);
INSERT INTO "jobs" VALUES(1,1,1,'revision',NULL,'{"target_tip":"306a967f976ebd7de25d9e0aa1cf499e8b6d4928"}',0,1,'[]','%','ended',NULL,'1e369156-0fc8-4cc6-9b1b-9cfc7b749d43',2,'unnamed',0,'2027-01-02T17:49:19.118Z','2027-01-02T17:49:19.123Z','2027-01-02T17:49:49.123Z',NULL,NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(2,1,NULL,'follow',NULL,'{"branches":null,"landmarks":{},"unconfirmed":{}}',1,1,'[]','%','ended',NULL,'26dd83c5-1be7-4da8-86db-1f5790d13470',3,'example:17781',0,'2027-01-02T17:49:19.366Z','2027-01-02T17:49:19.423Z','2027-01-02T17:49:49.429Z',NULL,NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(3,1,NULL,'commit',NULL,'{"commit":"b3f75d3907a69c21122fcb11b5b8f1182f8a728a"}',1,1,'[]','%','ended','counting spin','30217b53-a0d2-4500-be49-bd58100bf779',3,'example:17781',0,'2027-01-02T17:49:19.439Z','2027-01-02T17:49:19.481Z','2027-01-02T17:49:49.506Z',NULL,NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(4,1,NULL,'commit',NULL,'{"commit":"f5f65bde511aff50c72d5f5ada06a6ab3da29e9e"}',2,1,'[]','%','ended','counting spin','82a341c1-56b2-4368-a0ff-a3389d3f3f79',3,'example:17781',0,'2027-01-02T17:49:19.585Z','2027-01-02T17:49:20.166Z','2027-01-02T17:49:50.193Z',NULL,NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(5,1,NULL,'commit',NULL,'{"commit":"5b09532912d2197ff6494984403788b9a1171f86","environment":"translator-248b3df70d54329e","track":1,"is_routed":true}',1,1,'["translator-248b3df70d54329e"]','% translator-248b3df70d54329e %','ended','counting spin','df8ccb9a-eb23-4225-a7f1-bd5125eeeeb7',3,'example:17781',0,'2027-01-02T17:49:21.100Z','2027-01-02T17:49:21.185Z','2027-01-02T17:49:51.189Z',NULL,NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(6,1,2,'revision',NULL,'{}',1,1,'[]','%','ended','timing spin (pair 1)','a368316e-dd65-4a31-89b8-c010061300f6',3,'example:17781',0,'2027-01-02T17:49:21.926Z','2027-01-02T17:49:22.022Z','2027-01-02T17:49:52.023Z',NULL,NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(7,1,NULL,'follow',NULL,'{"branches":null,"landmarks":{"main":["b3f75d3907a69c21122fcb11b5b8f1182f8a728a","5b09532912d2197ff6494984403788b9a1171f86"]},"unconfirmed":{"main":[]}}',1,1,'[]','%','ended',NULL,'4dcdb63e-3858-4e5e-a0fb-0188e315b4aa',3,'example:17781',0,'2027-01-02T17:49:22.057Z','2027-01-02T17:49:24.649Z','2027-01-02T17:49:54.661Z',NULL,NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(8,1,3,'revision',NULL,'{}',0,1,'[]','%','ended','timing spin (pair 1)','6c25d814-aeff-431a-9596-6a92f99459e3',3,'example:17781',0,'2027-01-02T17:49:24.779Z','2027-01-02T17:49:24.789Z','2027-01-02T17:49:54.802Z',NULL,NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(9,1,NULL,'follow','follow','{"branches":null,"landmarks":{"main":["b3f75d3907a69c21122fcb11b5b8f1182f8a728a","5b09532912d2197ff6494984403788b9a1171f86"]},"unconfirmed":{"main":[]}}',1,1,'[]','%','queued',NULL,NULL,NULL,NULL,0,'2027-01-02T17:49:24.921Z',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "jobs" VALUES(10,1,4,'revision',NULL,'{}',0,1,'[]','%','queued',NULL,NULL,NULL,NULL,0,'2027-01-02T17:49:26.472Z',NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE lanes (
    name    TEXT PRIMARY KEY,
    holder  TEXT, -- The server that is delivering.
    free_at TIMESTAMPTZ NOT NULL
);
INSERT INTO "lanes" VALUES('review system 1',NULL,'2027-01-02T17:49:19.281Z');
CREATE TABLE log_chunks (
    revision_id BIGINT NOT NULL REFERENCES revisions,
    number      INTEGER NOT NULL,
    name        TEXT NOT NULL,   -- The worker's, so that a chunk can be sent twice.
    total       BIGINT NOT NULL, -- The log's size, up to and with this chunk.
    step        TEXT NOT NULL,
    text        TEXT NOT NULL,
    PRIMARY KEY (revision_id, number),
    UNIQUE (revision_id, name)
);
INSERT INTO "log_chunks" VALUES(3,1,'7dc62031-20d6-45d4-8f6c-db1a880f4fd1',385,'building the head','In file included from main.c:2:
turns.h:1:2: warning: #warning for the log [-Wcpp]
    1 | #warning for the log
      |  ^~~~~~~
');
CREATE TABLE outbox (
    id         INTEGER PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    lane       TEXT NOT NULL,
    kind       TEXT NOT NULL,
    subject    TEXT NOT NULL,
    payload    JSON,                            -- Forgotten once it is delivered.
    state      TEXT NOT NULL DEFAULT 'waiting', -- Then sending, and delivered or failed.
    attempts   INTEGER NOT NULL DEFAULT 0,
    error      TEXT,
    created_at TIMESTAMPTZ NOT NULL,
    due_at     TIMESTAMPTZ NOT NULL,
    ended_at   TIMESTAMPTZ
);
INSERT INTO "outbox" VALUES(1,1,'review system 1','check','the review system',NULL,'delivered',1,NULL,'2027-01-02T17:49:19.050Z','2027-01-02T17:49:19.050Z','2027-01-02T17:49:19.079Z');
INSERT INTO "outbox" VALUES(2,1,'review system 1','poll','the review system','{}','waiting',0,NULL,'2027-01-02T17:49:19.050Z','2027-01-02T18:04:19.083Z',NULL);
INSERT INTO "outbox" VALUES(3,1,'review system 1','sync','review 1',NULL,'delivered',1,NULL,'2027-01-02T17:49:19.094Z','2027-01-02T17:49:19.094Z','2027-01-02T17:49:19.131Z');
INSERT INTO "outbox" VALUES(4,1,'review system 1','status','review 1 at 57e8a7776d6892a83f2a49678f8141f4fb883e62',NULL,'delivered',1,NULL,'2027-01-02T17:49:19.119Z','2027-01-02T17:49:19.123Z','2027-01-02T17:49:19.147Z');
INSERT INTO "outbox" VALUES(5,1,'review system 1','comment','review 1',NULL,'delivered',1,NULL,'2027-01-02T17:49:19.119Z','2027-01-02T17:49:19.154Z','2027-01-02T17:49:19.173Z');
INSERT INTO "outbox" VALUES(6,1,'review system 1','status','review 1 at 57e8a7776d6892a83f2a49678f8141f4fb883e62',NULL,'delivered',1,NULL,'2027-01-02T17:49:19.154Z','2027-01-02T17:49:19.154Z','2027-01-02T17:49:19.179Z');
INSERT INTO "outbox" VALUES(7,1,'review system 1','notes','review 1',NULL,'delivered',1,NULL,'2027-01-02T17:49:19.169Z','2027-01-02T17:49:19.169Z','2027-01-02T17:49:19.183Z');
INSERT INTO "outbox" VALUES(8,1,'review system 1','sync','review 1',NULL,'delivered',1,NULL,'2027-01-02T17:49:19.205Z','2027-01-02T17:49:19.205Z','2027-01-02T17:49:19.246Z');
INSERT INTO "outbox" VALUES(9,1,'review system 1','status','review 1 at 57e8a7776d6892a83f2a49678f8141f4fb883e62',NULL,'delivered',1,NULL,'2027-01-02T17:49:19.234Z','2027-01-02T17:49:19.234Z','2027-01-02T17:49:19.265Z');
INSERT INTO "outbox" VALUES(10,1,'review system 1','comment','review 1',NULL,'delivered',1,NULL,'2027-01-02T17:49:19.234Z','2027-01-02T17:49:19.234Z','2027-01-02T17:49:19.281Z');
CREATE TABLE patches (
    revision_id BIGINT PRIMARY KEY REFERENCES revisions,
    content     BYTEA NOT NULL
, stack JSON);
INSERT INTO "patches" VALUES(3,X'46726F6D2033663831626366613633633931333737373564663965363538353963346433383138396161333165204D6F6E205365702031372030303A30303A303020323030310A46726F6D3A2074617265207465737473203C7465737473406578616D706C652E696E76616C69643E0A446174653A205361742C2032204A616E20323032372031373A34393A3234202B303030300A5375626A6563743A205B50415443485D203D3F5554462D383F713F5370696E3D3230666F723D32306C273D43333D4139743D43333D41393D32303D46303D39463D41363D38303F3D0A4D494D452D56657273696F6E3A20312E300A436F6E74656E742D547970653A20746578742F706C61696E3B20636861727365743D5554462D380A436F6E74656E742D5472616E736665722D456E636F64696E673A20386269740A0A2D2D2D0A207475726E732E68207C2033202B2B2D0A20312066696C65206368616E6765642C203220696E73657274696F6E73282B292C20312064656C6574696F6E282D290A0A64696666202D2D67697420612F7475726E732E6820622F7475726E732E680A696E64657820343937386363302E2E35363839326631203130303634340A2D2D2D20612F7475726E732E680A2B2B2B20622F7475726E732E680A4040202D31202B312C322040400A2D23646566696E65205455524E53203230303030300A2B237761726E696E6720666F7220746865206C6F670A2B23646566696E65205455524E53203330303030300A2D2D200A322E33392E350A0A',NULL);
INSERT INTO "patches" VALUES(4,X'2D2D2D20612F66696C650A2B2B2B20622F66696C650A4040202D31202B312040400A2D6F6C640A2B6E65770A',NULL);
CREATE TABLE places (
    branch_id    BIGINT NOT NULL REFERENCES branches,
    position     BIGINT NOT NULL,
    commit_id    BIGINT NOT NULL REFERENCES commits,
    is_confirmed BOOLEAN NOT NULL, -- A worker saw it there; else an upload said so.
    PRIMARY KEY (branch_id, position, commit_id)
) WITHOUT ROWID;
INSERT INTO "places" VALUES(1,1000000000,3,1);
INSERT INTO "places" VALUES(1,1000000001,4,1);
INSERT INTO "places" VALUES(1,1000000002,5,1);
CREATE TABLE points (
    track_id    BIGINT NOT NULL REFERENCES tracks,
    position    BIGINT NOT NULL,
    commit_id   BIGINT NOT NULL,
    snapshot_id BIGINT NOT NULL,
    PRIMARY KEY (track_id, position, commit_id)
) WITHOUT ROWID;
INSERT INTO "points" VALUES(1,1000000000,3,2);
INSERT INTO "points" VALUES(1,1000000001,4,3);
INSERT INTO "points" VALUES(1,1000000002,5,1);
INSERT INTO "points" VALUES(2,1000000001,4,5);
INSERT INTO "points" VALUES(2,1000000002,5,6);
CREATE TABLE projects (
    id               INTEGER PRIMARY KEY,
    name             TEXT NOT NULL UNIQUE,
    identity         TEXT NOT NULL, -- Random, so that one worker's cache can serve many servers.
    repository       TEXT NOT NULL,
    reached          TEXT,          -- What that was when a worker last fetched it.
    public           BOOLEAN NOT NULL,
    trusted_branches JSON NOT NULL,
    created_at       TIMESTAMPTZ NOT NULL,
    credentials      TEXT,          -- Sealed by the vault.
    has_credentials  BOOLEAN GENERATED ALWAYS AS (credentials IS NOT NULL) STORED,
    recipe           TEXT           -- The tare.yml for trees that have none.
, followed_branches JSON);
INSERT INTO "projects" VALUES(1,'demo','f3918f9534632dd5d91e4d10605e5048','/srv/demo','/srv/demo',0,'[]','2027-01-02T17:49:19.045Z','SDfo3Ivv2LjBpF9xgCN2ZfyS5B9B+yCkDj1gthsPjLkOUAFQcei9ATfNdRLBTui0Q68RyGo7eDla54Wupod3oz8qMOWkCs/wBVw+wguM3uFdkFimkgFlUQ==',NULL,'[]');
CREATE TABLE renames (
    project_id BIGINT NOT NULL REFERENCES projects,
    name       TEXT NOT NULL,
    former     TEXT NOT NULL,
    PRIMARY KEY (project_id, name)
) WITHOUT ROWID;
INSERT INTO "renames" VALUES(1,'parse','read');
CREATE TABLE replies (
    token_id    BIGINT NOT NULL REFERENCES tokens,
    key         TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    reply       TEXT, -- Sealed by the vault, since it may hold a new token.
    created_at  TIMESTAMPTZ NOT NULL,
    PRIMARY KEY (token_id, key)
);
INSERT INTO "replies" VALUES(2,'59f8b912-962c-4285-9167-676471d17e67','18955b191cf155f9ab71f46fcb89597e9b22a904ff8579476d0829f9c78ec9cf','4EJdOrKQz/qiW2T0179qLZhp6970aj0zgeMMxBhrSGbTYW8RB+0taALNfhRGRkiP/iQXVgvTaewUCdSbu8CRXKsPyWQOo7jz+mjMVEdpfZ9hxWzo7QjxStEoBs12FGtOQct/m2rb8S4uK9VV','2027-01-02T17:49:19.585Z');
INSERT INTO "replies" VALUES(2,'a','acb8943b0cf6dc821e146842b13c7d155977d1a02b0ec514dfd3e815e8ec5521','qkpJN2BX5axll8LPVKtbeGJXQIJ85WbTwO7mVnZ96o1LH5uIp4kt3I5c+0TvV72nH5ZNK2cpQfCdXKCa5s1IQDdYi9BaNwrNeHuTScj8HGItimygERcouD9Hf5se63dzsCA6BoiYtAf7F6r6PjCnUFKFJ5LtEwfpj1nWBzWwXeCYwH4rpskDzp/mAoKcLuq1iosKzcXRuUK7kNTJ/mywbxFaTqKJg85tHflT7CuKZL3TapQ9VIHfgDF7xyfJMNyOPlFQ98zpRE/Z0L/YbXPgcRcdfGIp+ax+R3yCTfRR4Q4JpkImXz9qR9V7SKk7Hj4v0pmrWcWLRa5KWF1qqoe4e4/SfdkZ7JPbumCZMjHqHaQPQqUiMl+qoTkrp4t9kUjsov1FzeavTf7h6tKo3gAs4H3bLjVC4rTZuAUh6TEdlZxTIcEMqrFIwPBTZsDgv3CCNXFrqPBSBtn0nPTUhl4mkDR+W3XBT43zG06EeDjkuVrEn1Rbj/biGWOJIZHzzYzUXGlNU5WYtcdQP7iptFZDQQaWcrPZwu0b3SiDGsr4FPcQGf5nMDCPvgPvN4W3W1Nh0KSvkwnSxRa1XOiMP1kRORYirChfkZgQlO2vw7MN6kxdSogEgCPG3WrXLjkHq5NVVf7gYM/0m6E0','2027-01-02T17:49:26.471Z');
CREATE TABLE reports (
    revision_id BIGINT PRIMARY KEY REFERENCES revisions,
    document    JSON NOT NULL
);
INSERT INTO "reports" VALUES(1,'{"verdict":"regressed","rows":[{"benchmark":"parse","metric":"instructions","unit":"count","better":"lower","decides":true,"base":1000000,"head":1040000,"percent":4,"threshold":0.2,"status":"regressed","reason":null},{"benchmark":"idle","metric":"instructions","unit":"count","better":"lower","decides":true,"base":1000000,"head":1000000,"percent":0,"threshold":0.2,"status":"unchanged","reason":null}],"blame":[{"benchmark":"parse","metric":"instructions","function":"sum","file":"sum.c","line":10,"side":"head","delta":39000,"text":"for (i = 0; i < strlen(text); i++)"}],"diff":[{"base":"sum.c","head":"sum.c","binary":false,"hunks":[[{"origin":"+","text":"for (i = 0; i < strlen(text); i++)","head":10}]]}]}');
INSERT INTO "reports" VALUES(2,'{"verdict":"regressed","reason":null,"base":{"commit":"f5f65bde511aff50c72d5f5ada06a6ab3da29e9e","tree":"6625c4f8ef54807602c26e1cbe458ff6ba69904b","trusted":true},"head":{"commit":"5b09532912d2197ff6494984403788b9a1171f86","tree":"b478899646f08df2aab4bf978f3e13329ad516f4","build_reused":false,"stages_reused":0},"steps":{"check_out":1221000,"build":223279000,"count":889109000,"explain":1112929000,"time":101983000},"rows":[{"benchmark":"main","metric":"code_size","unit":"bytes","better":"lower","decides":false,"base":406,"head":406,"percent":0,"threshold":1,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"main","metric":"data_size","unit":"bytes","better":"lower","decides":false,"base":1589,"head":1589,"percent":0,"threshold":1,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"instructions","unit":"count","better":"lower","decides":true,"base":955480,"head":1655480,"percent":73.2616,"threshold":0.2,"status":"regressed","reason":null,"repeats":6,"reused":false,"base_reused":true,"threaded":true,"spread":0.0},{"benchmark":"spin","metric":"wall_time","unit":"ns","better":"lower","decides":true,"base":4775573,"head":6332124,"percent":32.594,"threshold":1000000,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"cpu_time","unit":"ns","better":"lower","decides":false,"base":1121000,"head":1192000,"percent":6.3336,"threshold":1000000,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"max_rss","unit":"bytes","better":"lower","decides":false,"base":1536000,"head":1462272,"percent":-4.8,"threshold":17.0667,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"heap_allocations","unit":"count","better":"lower","decides":false,"base":15,"head":15,"percent":0,"threshold":5,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"heap_bytes","unit":"bytes","better":"lower","decides":false,"base":656,"head":656,"percent":0,"threshold":5,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"estimated_cycles","unit":"count","better":"lower","decides":false,"base":203535,"head":345161,"percent":69.5831,"threshold":5,"status":"regressed","reason":null,"repeats":1,"analysed_percent":99.5}],"failures":[],"blame":[{"benchmark":"spin","metric":"instructions","function":"main","file":"turns.h","line":1,"side":"head","delta":700000,"text":"#define TURNS 200000","indirect":0,"guess":false}],"functions":[{"benchmark":"spin","function":"spin","object":"/tare/src/main","base":700004,"head":1400004,"delta":700000}],"loops":[{"benchmark":"spin","function":"spin","file":"main.c","line":6,"kind":"loop","status":"same","triple":"x86_64-pc-linux-gnu","cpu":"znver5","percent":0.0,"base":{"function":"spin","file":"main.c","line":6,"iterations":99999,"block_throughput":1.33,"cycles_per_iteration":1.43,"ipc":4.9,"uops":7,"dispatch_width":6,"instructions":[{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.33,"Zn4AGU2":0.34,"Zn4LSU.0":0.02,"Zn4LSU.1":0.02,"Zn4LSU.2":0.96,"Zn4Load.0":0.33,"Zn4Load.1":0.33,"Zn4Load.2":0.34},"file":"main.c","line":6},{"text":"addq $1, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.02,"Zn4ALU1":0.32,"Zn4ALU2":0.34,"Zn4ALU3":0.32},"file":"main.c","line":6},{"text":"movq %rax, -8(%rsp)","uops":1,"latency":1,"reciprocal_throughput":1.0,"may_load":false,"may_store":true,"side_effects":false,"critical":true,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.34,"Zn4AGU2":0.33,"Zn4LSU.0":0.68,"Zn4LSU.1":1.3,"Zn4LSU.2":0.02,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"file":"main.c","line":6},{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.34,"Zn4AGU1":0.33,"Zn4AGU2":0.33,"Zn4LSU.0":0.63,"Zn4LSU.1":0.02,"Zn4LSU.2":0.35,"Zn4Load.0":0.33,"Zn4Load.1":0.34,"Zn4Load.2":0.33},"file":"main.c","line":6},{"text":"cmpq %rdi, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU1":0.34,"Zn4ALU2":0.32,"Zn4ALU3":0.34},"file":"main.c","line":6},{"text":"jge","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.54,"Zn4BRU1":0.46},"file":"main.c","line":6},{"text":"jmp","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.45,"Zn4BRU1":0.55},"file":"main.c","line":6}],"pressure":{"Zn4AGU0":1.0,"Zn4AGU1":1.0,"Zn4AGU2":1.0,"Zn4ALU0":1.01,"Zn4ALU1":0.66,"Zn4ALU2":0.66,"Zn4ALU3":0.66,"Zn4BRU1":1.01,"Zn4LSU.0":1.33,"Zn4LSU.1":1.34,"Zn4LSU.2":1.33,"Zn4Load.0":0.66,"Zn4Load.1":0.67,"Zn4Load.2":0.67,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"bottleneck":"Zn4LSU.1 is busy for 1.3 of the 1.4 cycles, most of all with movq","calls":0,"string_instructions":0,"length":7},"head":{"function":"spin","file":"main.c","line":6,"iterations":199999,"block_throughput":1.33,"cycles_per_iteration":1.43,"ipc":4.9,"uops":7,"dispatch_width":6,"instructions":[{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.33,"Zn4AGU2":0.34,"Zn4LSU.0":0.02,"Zn4LSU.1":0.02,"Zn4LSU.2":0.96,"Zn4Load.0":0.33,"Zn4Load.1":0.33,"Zn4Load.2":0.34},"file":"main.c","line":6},{"text":"addq $1, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.02,"Zn4ALU1":0.32,"Zn4ALU2":0.34,"Zn4ALU3":0.32},"file":"main.c","line":6},{"text":"movq %rax, -8(%rsp)","uops":1,"latency":1,"reciprocal_throughput":1.0,"may_load":false,"may_store":true,"side_effects":false,"critical":true,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.34,"Zn4AGU2":0.33,"Zn4LSU.0":0.68,"Zn4LSU.1":1.3,"Zn4LSU.2":0.02,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"file":"main.c","line":6},{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.34,"Zn4AGU1":0.33,"Zn4AGU2":0.33,"Zn4LSU.0":0.63,"Zn4LSU.1":0.02,"Zn4LSU.2":0.35,"Zn4Load.0":0.33,"Zn4Load.1":0.34,"Zn4Load.2":0.33},"file":"main.c","line":6},{"text":"cmpq %rdi, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU1":0.34,"Zn4ALU2":0.32,"Zn4ALU3":0.34},"file":"main.c","line":6},{"text":"jge","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.54,"Zn4BRU1":0.46},"file":"main.c","line":6},{"text":"jmp","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.45,"Zn4BRU1":0.55},"file":"main.c","line":6}],"pressure":{"Zn4AGU0":1.0,"Zn4AGU1":1.0,"Zn4AGU2":1.0,"Zn4ALU0":1.01,"Zn4ALU1":0.66,"Zn4ALU2":0.66,"Zn4ALU3":0.66,"Zn4BRU1":1.01,"Zn4LSU.0":1.33,"Zn4LSU.1":1.34,"Zn4LSU.2":1.33,"Zn4Load.0":0.66,"Zn4Load.1":0.67,"Zn4Load.2":0.67,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"bottleneck":"Zn4LSU.1 is busy for 1.3 of the 1.4 cycles, most of all with movq","calls":0,"string_instructions":0,"length":7}}],"cpus":[{"name":"znver5","triple":"x86_64-pc-linux-gnu","llvm_version":"19.1.7","resources":[{"name":"Zn4AGU0","units":1,"mask":"0x0000000000000001","members":[]},{"name":"Zn4AGU1","units":1,"mask":"0x0000000000000002","members":[]},{"name":"Zn4AGU2","units":1,"mask":"0x0000000000000004","members":[]},{"name":"Zn4AGU012","units":3,"mask":"0x0000000000020007","members":["Zn4AGU0","Zn4AGU1","Zn4AGU2"]},{"name":"Zn4ALU0","units":1,"mask":"0x0000000000000008","members":[]},{"name":"Zn4ALU1","units":1,"mask":"0x0000000000000010","members":[]},{"name":"Zn4ALU2","units":1,"mask":"0x0000000000000020","members":[]},{"name":"Zn4ALU3","units":1,"mask":"0x0000000000000040","members":[]},{"name":"Zn4ALU03","units":2,"mask":"0x0000000000040048","members":["Zn4ALU0","Zn4ALU3"]},{"name":"Zn4ALU12","units":2,"mask":"0x0000000000080030","members":["Zn4ALU1","Zn4ALU2"]},{"name":"Zn4ALU0123","units":4,"mask":"0x0000000000100078","members":["Zn4ALU0","Zn4ALU1","Zn4ALU2","Zn4ALU3"]},{"name":"Zn4BRU1","units":1,"mask":"0x0000000000000080","members":[]},{"name":"Zn4BRU01","units":2,"mask":"0x0000000000200088","members":["Zn4ALU0","Zn4BRU1"]},{"name":"Zn4FP","units":6,"mask":"0x0000000000401f00","members":["Zn4FP0","Zn4FP2","Zn4FP1","Zn4FP3","Zn4FP45"]},{"name":"Zn4FP0","units":1,"mask":"0x0000000000000100","members":[]},{"name":"Zn4FP1","units":1,"mask":"0x0000000000000200","members":[]},{"name":"Zn4FP2","units":1,"mask":"0x0000000000000400","members":[]},{"name":"Zn4FP3","units":1,"mask":"0x0000000000000800","members":[]},{"name":"Zn4FP45","units":2,"mask":"0x0000000000001000","members":[]},{"name":"Zn4FPAES01","units":2,"mask":"0x0000000000800300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPCLM01","units":2,"mask":"0x0000000001000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPFAdd01","units":2,"mask":"0x0000000002000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFCvt01","units":2,"mask":"0x0000000004000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc01","units":2,"mask":"0x0000000008000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPFMisc12","units":2,"mask":"0x0000000010000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPFMisc23","units":2,"mask":"0x0000000020000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc123","units":3,"mask":"0x0000000040000e00","members":["Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc0123","units":4,"mask":"0x0000000080000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMul01","units":2,"mask":"0x0000000100000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPOpMask4","units":2,"mask":"0x0000000200001000","members":["Zn4FP45"]},{"name":"Zn4FPOpMask01","units":2,"mask":"0x0000000400000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPSt","units":1,"mask":"0x0000000000002000","members":[]},{"name":"Zn4FPU0123","units":4,"mask":"0x0000000800000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVAdd01","units":2,"mask":"0x0000001000000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPVAdd12","units":2,"mask":"0x0000002000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPVAdd0123","units":4,"mask":"0x0000004000000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVMisc0123","units":4,"mask":"0x0000008000000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVMul01","units":2,"mask":"0x0000010000000900","members":["Zn4FP0","Zn4FP3"]},{"name":"Zn4FPVShift01","units":2,"mask":"0x0000020000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPVShuf01","units":2,"mask":"0x0000040000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4Int","units":9,"mask":"0x00000800000000ff","members":["Zn4ALU0","Zn4AGU0","Zn4ALU0","Zn4ALU1","Zn4AGU1","Zn4ALU2","Zn4AGU2","Zn4ALU3","Zn4BRU1"]},{"name":"Zn4LSU","units":3,"mask":"0x0000000000004000","members":[]},{"name":"Zn4Load","units":3,"mask":"0x0000000000008000","members":[]},{"name":"Zn4Store","units":2,"mask":"0x0000000000010000","members":[]}]}],"calls":[{"benchmark":"spin","nodes":[{"function":"spin","parent":null,"base":955480,"head":1655480},{"function":"_dl_start","parent":0,"base":236589,"head":236589},{"function":"_dl_sysdep_start","parent":1,"base":235239,"head":235239},{"function":"__GI___tunables_init","parent":2,"base":9500,"head":9500},{"function":"_dl_x86_init_cpu_features","parent":2,"base":7544,"head":7544},{"function":"init_cpu_features","parent":4,"base":7536,"head":7536},{"function":"handle_intel","parent":5,"base":5144,"head":5144},{"function":"intel_check_word","parent":6,"base":4304,"head":4304},{"function":"dl_main","parent":2,"base":217511,"head":217511},{"function":"_dl_init_paths","parent":8,"base":4534,"head":4534},{"function":"_dl_important_hwcaps","parent":9,"base":3954,"head":3954},{"function":"_dl_map_object_deps","parent":8,"base":11663,"head":11663},{"function":"[ld-linux-x86-64.so.2]","parent":11,"base":9100,"head":9100},{"function":"_dl_catch_exception","parent":12,"base":9096,"head":9096},{"function":"openaux","parent":13,"base":8896,"head":8896},{"function":"_dl_map_object","parent":14,"base":8828,"head":8828},{"function":"_dl_load_cache_lookup","parent":15,"base":2646,"head":2646},{"function":"search_cache","parent":16,"base":2074,"head":2074},{"function":"_dl_map_object_from_fd","parent":15,"base":4348,"head":4348},{"function":"_dl_receive_error","parent":8,"base":8216,"head":8216},{"function":"version_check_doit","parent":19,"base":8184,"head":8184},{"function":"_dl_check_all_versions","parent":20,"base":8164,"head":8164},{"function":"_dl_check_map_versions","parent":21,"base":8048,"head":8048},{"function":"_dl_relocate_object","parent":8,"base":179042,"head":179042},{"function":"_dl_lookup_symbol_x","parent":23,"base":117246,"head":117246},{"function":"do_lookup_x","parent":24,"base":76202,"head":76202},{"function":"check_match","parent":25,"base":25260,"head":25260},{"function":"strcmp","parent":26,"base":11556,"head":11556},{"function":"__rtld_malloc_init_real","parent":8,"base":4140,"head":4140},{"function":"lookup_malloc_symbol","parent":28,"base":3926,"head":3926},{"function":"_dl_lookup_symbol_x","parent":29,"base":3598,"head":3598},{"function":"do_lookup_x","parent":30,"base":2566,"head":2566},{"function":"_dl_call_libc_early_init","parent":8,"base":2580,"head":2580},{"function":"__libc_early_init","parent":32,"base":2074,"head":2074},{"function":"__libc_start_main","parent":0,"base":717667,"head":1417667},{"function":"__libc_start_call_main","parent":34,"base":715803,"head":1415803},{"function":"main","parent":35,"base":700013,"head":1400013},{"function":"spin","parent":36,"base":700004,"head":1400004},{"function":"[dash]","parent":35,"base":14660,"head":14660},{"function":"malloc","parent":38,"base":3764,"head":3764},{"function":"_int_malloc","parent":39,"base":1712,"head":1712}]}],"diff":[{"base":"turns.h","head":"turns.h","binary":false,"hunks":[[{"origin":"-","text":"#define TURNS 100000","base":1},{"origin":"+","text":"#define TURNS 200000","head":1}]]}],"unexecuted":[],"inputs":[],"notes":[],"manifests":[],"variants":[],"skipped_groups":[],"title":"Spin twice as long","engine":"translator","environment":"translator-248b3df70d54329e","geometric_mean":null}');
INSERT INTO "reports" VALUES(3,'{"verdict":"regressed","reason":null,"base":{"commit":"b3f75d3907a69c21122fcb11b5b8f1182f8a728a","tree":"478085a563f7f654a255037c1a9fd3afd1b7dd64","trusted":true},"head":{"commit":null,"tree":"935fc33398158c6ca0dba03dece825999d451de0","build_reused":false,"stages_reused":0},"steps":{"check_out":6540000,"build":419035000,"count":690009000,"explain":151150000,"time":96703000},"rows":[{"benchmark":"main","metric":"code_size","unit":"bytes","better":"lower","decides":false,"base":406,"head":406,"percent":0,"threshold":1,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"main","metric":"data_size","unit":"bytes","better":"lower","decides":false,"base":1589,"head":1589,"percent":0,"threshold":1,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"instructions","unit":"count","better":"lower","decides":true,"base":1655480,"head":2355480,"percent":42.2838,"threshold":0.2,"status":"regressed","reason":null,"repeats":6,"reused":false,"base_reused":true,"threaded":true,"spread":0.0},{"benchmark":"spin","metric":"wall_time","unit":"ns","better":"lower","decides":true,"base":22931462,"head":10000665,"percent":-56.3889,"threshold":1000000,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"cpu_time","unit":"ns","better":"lower","decides":false,"base":1915000,"head":1653000,"percent":-13.6815,"threshold":1000000,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"max_rss","unit":"bytes","better":"lower","decides":false,"base":1667072,"head":1675264,"percent":0.4914,"threshold":15.7248,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"heap_allocations","unit":"count","better":"lower","decides":false,"base":15,"head":15,"percent":0,"threshold":5,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"heap_bytes","unit":"bytes","better":"lower","decides":false,"base":656,"head":656,"percent":0,"threshold":5,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"estimated_cycles","unit":"count","better":"lower","decides":false,"base":345161,"head":487937,"percent":41.365,"threshold":5,"status":"regressed","reason":null,"repeats":1,"analysed_percent":99.5}],"failures":[],"blame":[{"benchmark":"spin","metric":"instructions","function":"main","file":"turns.h","line":1,"side":"head","delta":700000,"text":"#warning for the log","indirect":0,"guess":false}],"functions":[{"benchmark":"spin","function":"spin","object":"/tare/src/main","base":1400004,"head":2100004,"delta":700000}],"loops":[{"benchmark":"spin","function":"spin","file":"main.c","line":6,"kind":"loop","status":"same","triple":"x86_64-pc-linux-gnu","cpu":"znver5","percent":0.0,"base":{"function":"spin","file":"main.c","line":6,"iterations":199999,"block_throughput":1.33,"cycles_per_iteration":1.43,"ipc":4.9,"uops":7,"dispatch_width":6,"instructions":[{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.33,"Zn4AGU2":0.34,"Zn4LSU.0":0.02,"Zn4LSU.1":0.02,"Zn4LSU.2":0.96,"Zn4Load.0":0.33,"Zn4Load.1":0.33,"Zn4Load.2":0.34},"file":"main.c","line":6},{"text":"addq $1, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.02,"Zn4ALU1":0.32,"Zn4ALU2":0.34,"Zn4ALU3":0.32},"file":"main.c","line":6},{"text":"movq %rax, -8(%rsp)","uops":1,"latency":1,"reciprocal_throughput":1.0,"may_load":false,"may_store":true,"side_effects":false,"critical":true,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.34,"Zn4AGU2":0.33,"Zn4LSU.0":0.68,"Zn4LSU.1":1.3,"Zn4LSU.2":0.02,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"file":"main.c","line":6},{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.34,"Zn4AGU1":0.33,"Zn4AGU2":0.33,"Zn4LSU.0":0.63,"Zn4LSU.1":0.02,"Zn4LSU.2":0.35,"Zn4Load.0":0.33,"Zn4Load.1":0.34,"Zn4Load.2":0.33},"file":"main.c","line":6},{"text":"cmpq %rdi, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU1":0.34,"Zn4ALU2":0.32,"Zn4ALU3":0.34},"file":"main.c","line":6},{"text":"jge","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.54,"Zn4BRU1":0.46},"file":"main.c","line":6},{"text":"jmp","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.45,"Zn4BRU1":0.55},"file":"main.c","line":6}],"pressure":{"Zn4AGU0":1.0,"Zn4AGU1":1.0,"Zn4AGU2":1.0,"Zn4ALU0":1.01,"Zn4ALU1":0.66,"Zn4ALU2":0.66,"Zn4ALU3":0.66,"Zn4BRU1":1.01,"Zn4LSU.0":1.33,"Zn4LSU.1":1.34,"Zn4LSU.2":1.33,"Zn4Load.0":0.66,"Zn4Load.1":0.67,"Zn4Load.2":0.67,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"bottleneck":"Zn4LSU.1 is busy for 1.3 of the 1.4 cycles, most of all with movq","calls":0,"string_instructions":0,"length":7},"head":{"function":"spin","file":"main.c","line":6,"iterations":299999,"block_throughput":1.33,"cycles_per_iteration":1.43,"ipc":4.9,"uops":7,"dispatch_width":6,"instructions":[{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.33,"Zn4AGU2":0.34,"Zn4LSU.0":0.02,"Zn4LSU.1":0.02,"Zn4LSU.2":0.96,"Zn4Load.0":0.33,"Zn4Load.1":0.33,"Zn4Load.2":0.34},"file":"main.c","line":6},{"text":"addq $1, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.02,"Zn4ALU1":0.32,"Zn4ALU2":0.34,"Zn4ALU3":0.32},"file":"main.c","line":6},{"text":"movq %rax, -8(%rsp)","uops":1,"latency":1,"reciprocal_throughput":1.0,"may_load":false,"may_store":true,"side_effects":false,"critical":true,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.34,"Zn4AGU2":0.33,"Zn4LSU.0":0.68,"Zn4LSU.1":1.3,"Zn4LSU.2":0.02,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"file":"main.c","line":6},{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.34,"Zn4AGU1":0.33,"Zn4AGU2":0.33,"Zn4LSU.0":0.63,"Zn4LSU.1":0.02,"Zn4LSU.2":0.35,"Zn4Load.0":0.33,"Zn4Load.1":0.34,"Zn4Load.2":0.33},"file":"main.c","line":6},{"text":"cmpq %rdi, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU1":0.34,"Zn4ALU2":0.32,"Zn4ALU3":0.34},"file":"main.c","line":6},{"text":"jge","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.54,"Zn4BRU1":0.46},"file":"main.c","line":6},{"text":"jmp","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.45,"Zn4BRU1":0.55},"file":"main.c","line":6}],"pressure":{"Zn4AGU0":1.0,"Zn4AGU1":1.0,"Zn4AGU2":1.0,"Zn4ALU0":1.01,"Zn4ALU1":0.66,"Zn4ALU2":0.66,"Zn4ALU3":0.66,"Zn4BRU1":1.01,"Zn4LSU.0":1.33,"Zn4LSU.1":1.34,"Zn4LSU.2":1.33,"Zn4Load.0":0.66,"Zn4Load.1":0.67,"Zn4Load.2":0.67,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"bottleneck":"Zn4LSU.1 is busy for 1.3 of the 1.4 cycles, most of all with movq","calls":0,"string_instructions":0,"length":7}}],"cpus":[{"name":"znver5","triple":"x86_64-pc-linux-gnu","llvm_version":"19.1.7","resources":[{"name":"Zn4AGU0","units":1,"mask":"0x0000000000000001","members":[]},{"name":"Zn4AGU1","units":1,"mask":"0x0000000000000002","members":[]},{"name":"Zn4AGU2","units":1,"mask":"0x0000000000000004","members":[]},{"name":"Zn4AGU012","units":3,"mask":"0x0000000000020007","members":["Zn4AGU0","Zn4AGU1","Zn4AGU2"]},{"name":"Zn4ALU0","units":1,"mask":"0x0000000000000008","members":[]},{"name":"Zn4ALU1","units":1,"mask":"0x0000000000000010","members":[]},{"name":"Zn4ALU2","units":1,"mask":"0x0000000000000020","members":[]},{"name":"Zn4ALU3","units":1,"mask":"0x0000000000000040","members":[]},{"name":"Zn4ALU03","units":2,"mask":"0x0000000000040048","members":["Zn4ALU0","Zn4ALU3"]},{"name":"Zn4ALU12","units":2,"mask":"0x0000000000080030","members":["Zn4ALU1","Zn4ALU2"]},{"name":"Zn4ALU0123","units":4,"mask":"0x0000000000100078","members":["Zn4ALU0","Zn4ALU1","Zn4ALU2","Zn4ALU3"]},{"name":"Zn4BRU1","units":1,"mask":"0x0000000000000080","members":[]},{"name":"Zn4BRU01","units":2,"mask":"0x0000000000200088","members":["Zn4ALU0","Zn4BRU1"]},{"name":"Zn4FP","units":6,"mask":"0x0000000000401f00","members":["Zn4FP0","Zn4FP2","Zn4FP1","Zn4FP3","Zn4FP45"]},{"name":"Zn4FP0","units":1,"mask":"0x0000000000000100","members":[]},{"name":"Zn4FP1","units":1,"mask":"0x0000000000000200","members":[]},{"name":"Zn4FP2","units":1,"mask":"0x0000000000000400","members":[]},{"name":"Zn4FP3","units":1,"mask":"0x0000000000000800","members":[]},{"name":"Zn4FP45","units":2,"mask":"0x0000000000001000","members":[]},{"name":"Zn4FPAES01","units":2,"mask":"0x0000000000800300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPCLM01","units":2,"mask":"0x0000000001000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPFAdd01","units":2,"mask":"0x0000000002000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFCvt01","units":2,"mask":"0x0000000004000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc01","units":2,"mask":"0x0000000008000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPFMisc12","units":2,"mask":"0x0000000010000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPFMisc23","units":2,"mask":"0x0000000020000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc123","units":3,"mask":"0x0000000040000e00","members":["Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc0123","units":4,"mask":"0x0000000080000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMul01","units":2,"mask":"0x0000000100000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPOpMask4","units":2,"mask":"0x0000000200001000","members":["Zn4FP45"]},{"name":"Zn4FPOpMask01","units":2,"mask":"0x0000000400000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPSt","units":1,"mask":"0x0000000000002000","members":[]},{"name":"Zn4FPU0123","units":4,"mask":"0x0000000800000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVAdd01","units":2,"mask":"0x0000001000000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPVAdd12","units":2,"mask":"0x0000002000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPVAdd0123","units":4,"mask":"0x0000004000000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVMisc0123","units":4,"mask":"0x0000008000000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVMul01","units":2,"mask":"0x0000010000000900","members":["Zn4FP0","Zn4FP3"]},{"name":"Zn4FPVShift01","units":2,"mask":"0x0000020000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPVShuf01","units":2,"mask":"0x0000040000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4Int","units":9,"mask":"0x00000800000000ff","members":["Zn4ALU0","Zn4AGU0","Zn4ALU0","Zn4ALU1","Zn4AGU1","Zn4ALU2","Zn4AGU2","Zn4ALU3","Zn4BRU1"]},{"name":"Zn4LSU","units":3,"mask":"0x0000000000004000","members":[]},{"name":"Zn4Load","units":3,"mask":"0x0000000000008000","members":[]},{"name":"Zn4Store","units":2,"mask":"0x0000000000010000","members":[]}]}],"calls":[{"benchmark":"spin","nodes":[{"function":"spin","parent":null,"base":1655480,"head":2355480},{"function":"_dl_start","parent":0,"base":236589,"head":236589},{"function":"_dl_sysdep_start","parent":1,"base":235239,"head":235239},{"function":"__GI___tunables_init","parent":2,"base":9500,"head":9500},{"function":"_dl_x86_init_cpu_features","parent":2,"base":7544,"head":7544},{"function":"init_cpu_features","parent":4,"base":7536,"head":7536},{"function":"handle_intel","parent":5,"base":5144,"head":5144},{"function":"intel_check_word","parent":6,"base":4304,"head":4304},{"function":"dl_main","parent":2,"base":217511,"head":217511},{"function":"_dl_init_paths","parent":8,"base":4534,"head":4534},{"function":"_dl_important_hwcaps","parent":9,"base":3954,"head":3954},{"function":"_dl_map_object_deps","parent":8,"base":11663,"head":11663},{"function":"[ld-linux-x86-64.so.2]","parent":11,"base":9100,"head":9100},{"function":"_dl_catch_exception","parent":12,"base":9096,"head":9096},{"function":"openaux","parent":13,"base":8896,"head":8896},{"function":"_dl_map_object","parent":14,"base":8828,"head":8828},{"function":"_dl_load_cache_lookup","parent":15,"base":2646,"head":2646},{"function":"_dl_map_object_from_fd","parent":15,"base":4348,"head":4348},{"function":"_dl_receive_error","parent":8,"base":8216,"head":8216},{"function":"version_check_doit","parent":18,"base":8184,"head":8184},{"function":"_dl_check_all_versions","parent":19,"base":8164,"head":8164},{"function":"_dl_check_map_versions","parent":20,"base":8048,"head":8048},{"function":"_dl_relocate_object","parent":8,"base":179042,"head":179042},{"function":"_dl_lookup_symbol_x","parent":22,"base":117246,"head":117246},{"function":"do_lookup_x","parent":23,"base":76202,"head":76202},{"function":"check_match","parent":24,"base":25260,"head":25260},{"function":"strcmp","parent":25,"base":11556,"head":11556},{"function":"__rtld_malloc_init_real","parent":8,"base":4140,"head":4140},{"function":"lookup_malloc_symbol","parent":27,"base":3926,"head":3926},{"function":"_dl_lookup_symbol_x","parent":28,"base":3598,"head":3598},{"function":"do_lookup_x","parent":29,"base":2566,"head":2566},{"function":"_dl_call_libc_early_init","parent":8,"base":2580,"head":2580},{"function":"__libc_start_main","parent":0,"base":1417667,"head":2117667},{"function":"__libc_start_call_main","parent":32,"base":1415803,"head":2115803},{"function":"main","parent":33,"base":1400013,"head":2100013},{"function":"spin","parent":34,"base":1400004,"head":2100004},{"function":"[dash]","parent":33,"base":14660,"head":14660},{"function":"malloc","parent":36,"base":3764,"head":3764}]}],"diff":[{"base":"turns.h","head":"turns.h","binary":false,"hunks":[[{"origin":"-","text":"#define TURNS 200000","base":1},{"origin":"+","text":"#warning for the log","head":1},{"origin":"+","text":"#define TURNS 300000","head":2}]]}],"unexecuted":[],"inputs":[],"notes":[],"manifests":[],"variants":[],"skipped_groups":[],"title":"Spin for l''été 🦀","engine":"translator","environment":"translator-248b3df70d54329e","geometric_mean":null}');
CREATE TABLE results (
    project_id BIGINT NOT NULL REFERENCES projects,
    key        TEXT NOT NULL,
    reusable   BOOLEAN NOT NULL,
    document   JSON NOT NULL,
    PRIMARY KEY (project_id, key)
);
INSERT INTO "results" VALUES(1,'3cea0e87cc39c5c56c1459a0d0eb4bb0b5132dcfcd0703fa870e47bdfccae18d',1,'{"key":"3cea0e87cc39c5c56c1459a0d0eb4bb0b5132dcfcd0703fa870e47bdfccae18d","tree":"478085a563f7f654a255037c1a9fd3afd1b7dd64","environment":"translator-248b3df70d54329e","benchmark":"spin","reusable":true,"samples":{"instructions":[1655480,1655480,1655480,1655480,1655480,1655480]},"cases":{},"definition":"{\"name\":\"\",\"run\":\"./main\",\"native_cpu\":false}","siblings":["spin"],"resolutions":null}');
INSERT INTO "results" VALUES(1,'b6957f12103d3cdd566e2e1e79aa463c3b749322ca54bfb7e7eb48b0fb1630c3',1,'{"key":"b6957f12103d3cdd566e2e1e79aa463c3b749322ca54bfb7e7eb48b0fb1630c3","tree":"6625c4f8ef54807602c26e1cbe458ff6ba69904b","environment":"translator-248b3df70d54329e","benchmark":"spin","reusable":true,"samples":{"instructions":[955480,955480,955480,955480,955480,955480]},"cases":{},"definition":"{\"name\":\"\",\"run\":\"./main\",\"native_cpu\":false}","siblings":["spin"],"resolutions":null}');
INSERT INTO "results" VALUES(1,'0522e11288d85b2226116cbc9d153bd080d46f28e894d623b32a21dc5ed93958',1,'{"key":"0522e11288d85b2226116cbc9d153bd080d46f28e894d623b32a21dc5ed93958","tree":"b478899646f08df2aab4bf978f3e13329ad516f4","environment":"translator-248b3df70d54329e","benchmark":"spin","reusable":true,"samples":{"instructions":[1655480,1655480,1655480,1655480,1655480,1655480]},"cases":{},"definition":"{\"name\":\"\",\"run\":\"./main\",\"native_cpu\":false}","siblings":["spin"]}');
INSERT INTO "results" VALUES(1,'0fd50f8edc442fe848622d37a3f76dc2593cb5a6db44475ef02e718790110775',1,'{"key":"0fd50f8edc442fe848622d37a3f76dc2593cb5a6db44475ef02e718790110775","tree":"935fc33398158c6ca0dba03dece825999d451de0","environment":"translator-248b3df70d54329e","benchmark":"spin","reusable":true,"samples":{"instructions":[2355480,2355480,2355480,2355480,2355480,2355480]},"cases":{},"definition":"{\"name\":\"\",\"run\":\"./main\",\"native_cpu\":false}","siblings":["spin"]}');
CREATE TABLE review_systems (
    project_id BIGINT PRIMARY KEY REFERENCES projects,
    stamp      TEXT NOT NULL, -- Random, and new with each change of the settings.
    settings   JSON NOT NULL,
    secrets    TEXT NOT NULL, -- Sealed by the vault, like the next.
    memory     TEXT,          -- What the system has told us: our account, passing tokens.
    checked    JSON,          -- What the check of the settings found.
    polled_at  BIGINT NOT NULL -- By the system's clock, in seconds.
);
INSERT INTO "review_systems" VALUES(1,'9ee6855b7ec32d4f','{"username":null,"app_id":null,"writers":[],"run_for":"writers","quiet":false,"poll_seconds":900,"kind":"github","url":"http://forge.example.invalid","repository":"Codertocat/Hello-World","label":"tare"}','GbNBFlVTCmGopCDphTLpbtwpevNOlqxJYELIdLcgtoxo6Z7pMDmiulhJsnIEhvG9dR7dl1Bsg0p6OHzJ6deSXSAkHI3wfsJ5hkzogcq7szk90xgx5thJfHDT/inzzA==','pjegtKfVuF82gkd/1lxVdlGjOicQ8wXDqkgoy7f2v3vjd5osmcoEdWNXU/cnkWM28WMDjh5HJFFz1uMQ4ZI9Z9W+5+nwm1D1/wXsmeUNpBCLJcd3vkE=','{"state":"connected","problem":null,"account":"perfbot","webhook":"manual","warnings":[]}',1798912128);
CREATE TABLE reviews (
    id         INTEGER PRIMARY KEY,
    project_id BIGINT NOT NULL REFERENCES projects,
    key        TEXT NOT NULL,
    title      TEXT,
    revisions  INTEGER NOT NULL, -- The number of the latest.
    created_at TIMESTAMPTZ NOT NULL, review_state TEXT NOT NULL DEFAULT 'open', review_url TEXT, review_author TEXT, landed_commit TEXT, landed_with TEXT,
    UNIQUE (project_id, key)
);
INSERT INTO "reviews" VALUES(1,1,'1','Sum faster',1,'2027-01-02T17:49:19.118Z','open','http://forge.example.invalid/Codertocat/Hello-World/pull/1','alice',NULL,NULL);
INSERT INTO "reviews" VALUES(2,1,'commit/5b09532912d2','Spin twice as long',1,'2027-01-02T17:49:21.926Z','merged',NULL,NULL,'5b09532912d2197ff6494984403788b9a1171f86','ongoing');
INSERT INTO "reviews" VALUES(3,1,'longer','Spin for l''été 🦀',1,'2027-01-02T17:49:24.778Z','open',NULL,NULL,NULL,NULL);
INSERT INTO "reviews" VALUES(4,1,'review-4c651cbca8d4',NULL,1,'2027-01-02T17:49:26.472Z','open',NULL,NULL,NULL,NULL);
CREATE TABLE revisions (
    id             INTEGER PRIMARY KEY,
    project_id     BIGINT NOT NULL REFERENCES projects,
    review_id      BIGINT NOT NULL REFERENCES reviews,
    number         INTEGER NOT NULL,
    title          TEXT,
    requested_base TEXT, -- As the submitter named them. Without a head there is a patch.
    requested_head TEXT,
    base           TEXT, -- Object ids, once a worker has found them.
    head           TEXT,
    tree           TEXT,
    state          TEXT NOT NULL DEFAULT 'queued',
    step           INTEGER NOT NULL DEFAULT 1, -- Grows with each change of state or progress.
    progress       TEXT,
    verdict        TEXT,
    error          TEXT,
    created_at     TIMESTAMPTZ NOT NULL,
    ended_at       TIMESTAMPTZ, receiver TEXT, head_ref TEXT, approved BOOLEAN NOT NULL DEFAULT FALSE, awaits_approval BOOLEAN NOT NULL DEFAULT FALSE, accepted JSON, pending_since TIMESTAMPTZ, expired_at TIMESTAMPTZ,
    UNIQUE (review_id, number)
);
INSERT INTO "revisions" VALUES(1,1,1,1,'Sum faster','refs/heads/main','57e8a7776d6892a83f2a49678f8141f4fb883e62','aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa','57e8a7776d6892a83f2a49678f8141f4fb883e62','cccccccccccccccccccccccccccccccccccccccc','done',6,NULL,'regressed',NULL,'2027-01-02T17:49:19.118Z','2027-01-02T17:49:19.148Z','57e8a7776d6892a83f2a49678f8141f4fb883e62','refs/pull/1/head',1,0,'{"by":"alice","reason":"it is worth it","at":"2027-01-02T17:49:19.233Z"}','2027-01-02T17:49:19.123Z',NULL);
INSERT INTO "revisions" VALUES(2,1,2,1,'Spin twice as long','f5f65bde511aff50c72d5f5ada06a6ab3da29e9e','5b09532912d2197ff6494984403788b9a1171f86','f5f65bde511aff50c72d5f5ada06a6ab3da29e9e','5b09532912d2197ff6494984403788b9a1171f86','b478899646f08df2aab4bf978f3e13329ad516f4','done',11,NULL,'regressed',NULL,'2027-01-02T17:49:21.926Z','2027-01-02T17:49:24.631Z','5b09532912d2197ff6494984403788b9a1171f86',NULL,1,0,NULL,'2027-01-02T17:49:22.022Z',NULL);
INSERT INTO "revisions" VALUES(3,1,3,1,'Spin for l''été 🦀',NULL,NULL,'b3f75d3907a69c21122fcb11b5b8f1182f8a728a',NULL,'935fc33398158c6ca0dba03dece825999d451de0','done',12,NULL,'regressed',NULL,'2027-01-02T17:49:24.778Z','2027-01-02T17:49:26.411Z',NULL,NULL,0,0,NULL,'2027-01-02T17:49:24.789Z',NULL);
INSERT INTO "revisions" VALUES(4,1,4,1,NULL,NULL,NULL,NULL,NULL,NULL,'queued',2,'waiting for a worker',NULL,NULL,'2027-01-02T17:49:26.472Z',NULL,NULL,NULL,0,0,NULL,'2027-01-02T17:49:26.472Z',NULL);
CREATE TABLE samples (
    snapshot_id BIGINT NOT NULL,
    block       INTEGER NOT NULL,
    content     BYTEA NOT NULL,
    PRIMARY KEY (snapshot_id, block)
);
INSERT INTO "samples" VALUES(1,0,X'00000000B842394100000000B842394100000000B842394100000000B842394100000000B842394100000000B8423941');
INSERT INTO "samples" VALUES(2,0,X'00000000B0282D4100000000B0282D4100000000B0282D4100000000B0282D4100000000B0282D4100000000B0282D41');
INSERT INTO "samples" VALUES(3,0,X'00000000B842394100000000B842394100000000B842394100000000B842394100000000B842394100000000B8423941');
INSERT INTO "samples" VALUES(4,0,X'000000008CF84141000000008CF84141000000008CF84141000000008CF84141000000008CF84141000000008CF84141');
INSERT INTO "samples" VALUES(5,0,X'0000000084D7974100000000DE399A4100000000389C9C41');
INSERT INTO "samples" VALUES(6,0,X'0000000084D7974100000000DE399A4100000000389C9C41');
CREATE TABLE searches (
    track_id    BIGINT NOT NULL REFERENCES tracks,
    commit_id   BIGINT NOT NULL REFERENCES commits,
    tries       INTEGER NOT NULL,
    is_answered BOOLEAN NOT NULL,
    PRIMARY KEY (track_id, commit_id)
) WITHOUT ROWID;
INSERT INTO "searches" VALUES(1,4,1,1);
CREATE TABLE series (
    project_id       BIGINT NOT NULL REFERENCES projects,
    number           INTEGER NOT NULL, -- From 1, without gaps.
    benchmark        TEXT NOT NULL,
    metric           TEXT NOT NULL,
    unit             TEXT NOT NULL,
    higher_is_better BOOLEAN NOT NULL, -- Of its imported values.
    authority        INTEGER NOT NULL DEFAULT 0, -- Who said so: see server/store/series.h.
    threshold        DOUBLE PRECISION, -- NULL in these two: the metric's own.
    decides          BOOLEAN,
    former           INTEGER,          -- The series that it continues.
    is_former        BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (project_id, number),
    UNIQUE (project_id, benchmark, metric)
) WITHOUT ROWID;
INSERT INTO "series" VALUES(1,1,'spin','instructions','count',0,0,NULL,NULL,NULL,0);
INSERT INTO "series" VALUES(1,2,'read','wall_time','ns',0,0,NULL,NULL,NULL,1);
INSERT INTO "series" VALUES(1,3,'parse','wall_time','ns',0,0,NULL,NULL,2,0);
CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    token_id   BIGINT NOT NULL REFERENCES tokens, -- The session can do what this can, while it can.
    expires_at TIMESTAMPTZ NOT NULL
);
INSERT INTO "sessions" VALUES('b3dfda42499e811e7f81870f218ccb6776d84e5462d720f71556285af0fca4cf',2,'2027-02-01T17:49:26.477Z');
CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
INSERT INTO "settings" VALUES('key_check','FbetAI1boLX9bJa4/MWvjvsnoETJldx45rnWPGDbA7D4lvsiWceazWkdFnk=');
CREATE TABLE sign_in_links (
    hash       TEXT PRIMARY KEY,
    expires_at TIMESTAMPTZ NOT NULL
);
INSERT INTO "sign_in_links" VALUES('c73cc17023a01bc4e0d6eeb1ebab8c6df28acc4676923966a1739721913bf14b','2027-01-02T18:49:18.929Z');
CREATE TABLE snapshots (
    id             INTEGER PRIMARY KEY,
    environment_id BIGINT NOT NULL REFERENCES environments,
    tree           TEXT,
    commit_id      BIGINT REFERENCES commits,
    base_id        BIGINT NOT NULL DEFAULT 0, -- Unless 0, it is no part of any history.
    blocks         BYTEA, -- A bit for each block that it has.
    cases          JSON,  -- See server/store/snapshots.h.
    updated_at     TIMESTAMPTZ NOT NULL
);
INSERT INTO "snapshots" VALUES(1,1,'478085a563f7f654a255037c1a9fd3afd1b7dd64',NULL,0,X'01','{"spin":"done"}','2027-01-02T17:49:26.052Z');
INSERT INTO "snapshots" VALUES(2,1,'6625c4f8ef54807602c26e1cbe458ff6ba69904b',NULL,0,X'01','{"spin":"done"}','2027-01-02T17:49:23.274Z');
INSERT INTO "snapshots" VALUES(3,1,'b478899646f08df2aab4bf978f3e13329ad516f4',NULL,0,X'01','{"spin":"done"}','2027-01-02T17:49:23.277Z');
INSERT INTO "snapshots" VALUES(4,1,'935fc33398158c6ca0dba03dece825999d451de0',NULL,0,X'01','{"spin":"done"}','2027-01-02T17:49:26.055Z');
INSERT INTO "snapshots" VALUES(5,2,NULL,4,0,X'01','{}','2027-01-02T17:49:26.442Z');
INSERT INTO "snapshots" VALUES(6,2,NULL,5,0,X'01','{}','2027-01-02T17:49:26.450Z');
CREATE TABLE threads (
    project_id BIGINT NOT NULL REFERENCES projects,
    review     TEXT NOT NULL,
    document   JSON NOT NULL,
    PRIMARY KEY (project_id, review)
);
INSERT INTO "threads" VALUES(1,'1','{"seen":103,"receiver":"57e8a7776d6892a83f2a49678f8141f4fb883e62","target":"main","comment":101,"account":"perfbot","digest":"152ec1eae18619084c49ded8eb45011aedec2fc9b6c471b9ce6417338c29de34","noted":{"02da11ccc120c4dfb6b06456c8888eb2283430ab71b63fc7cb67d4707133ff64":true},"notice":null}');
CREATE TABLE tokens (
    id         INTEGER PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    name       TEXT,
    role       TEXT NOT NULL,
    project_id BIGINT REFERENCES projects, -- NULL: every project.
    server     TEXT UNIQUE,                -- Set on the token of a server's built-in workers.
    created_at TIMESTAMPTZ NOT NULL,
    expires_at TIMESTAMPTZ,
    revoked_at TIMESTAMPTZ
);
INSERT INTO "tokens" VALUES(1,'77276c452c7b75d79fc69806e084d8bb0c8a10dca8346b78c4e5adbe89f35ac0',NULL,'worker',NULL,'example:/srv/server','2027-01-02T17:49:18.925Z',NULL,NULL);
INSERT INTO "tokens" VALUES(2,'9256bdfb7133ec47a484eadf4c0cfca8687e370e5a42b45d21c50b35b5645732',NULL,'admin',NULL,NULL,'2027-01-02T17:49:18.956Z',NULL,NULL);
INSERT INTO "tokens" VALUES(3,'5d08b3b031eb01822f1d87f3067f407411885103e447947c035ebdabc84d0a7d',NULL,'worker',NULL,NULL,'2027-01-02T17:49:19.331Z',NULL,NULL);
CREATE TABLE tracks (
    id             INTEGER PRIMARY KEY,
    branch_id      BIGINT NOT NULL REFERENCES branches,
    environment_id BIGINT NOT NULL REFERENCES environments,
    stale_from     BIGINT,          -- The position from which its changes must be found again.
    touched_from   BIGINT,          -- The same, for what has changed since it was claimed.
    claimed_until  TIMESTAMPTZ,     -- By a server that is finding them.
    misses         INTEGER NOT NULL DEFAULT 0, -- Searches declined since its last result.
    updated_at     TIMESTAMPTZ NOT NULL,
    UNIQUE (branch_id, environment_id)
);
INSERT INTO "tracks" VALUES(1,1,1,0,0,'2027-01-02T17:49:25.111Z',0,'2027-01-02T17:49:26.052Z');
INSERT INTO "tracks" VALUES(2,1,2,NULL,NULL,'2027-01-02T17:49:25.504Z',0,'2027-01-02T17:49:26.450Z');
CREATE TABLE workers (
    id       INTEGER PRIMARY KEY,
    token_id BIGINT NOT NULL REFERENCES tokens,
    name     TEXT NOT NULL,
    scope    BIGINT NOT NULL, -- Its token's project, or 0.
    labels   JSON NOT NULL,
    offer    TEXT NOT NULL,   -- The labels, for a job's pattern to match.
    state    TEXT NOT NULL,   -- ready, draining or gone.
    seen_at  TIMESTAMPTZ NOT NULL,
    UNIQUE (token_id, name)
);
INSERT INTO "workers" VALUES(1,2,'unnamed',0,'[]','','ready','2027-01-02T17:49:19.102Z');
INSERT INTO "workers" VALUES(2,3,'example:17781',0,'[]',' translator-248b3df70d54329e  translator-7492cefb37557173 ','gone','2027-01-02T17:49:24.802Z');
CREATE INDEX reviews_by_project ON reviews (project_id, id);
CREATE INDEX revisions_by_project ON revisions (project_id, id);
CREATE INDEX revisions_by_state ON revisions (project_id, state, id);
CREATE INDEX revisions_by_verdict ON revisions (project_id, verdict, id) WHERE verdict IS NOT NULL;
CREATE INDEX revisions_by_head ON revisions (project_id, head) WHERE head IS NOT NULL;
CREATE INDEX revisions_by_request ON revisions (project_id, lower(requested_head))
    WHERE requested_head IS NOT NULL;
CREATE UNIQUE INDEX jobs_by_lease ON jobs (lease) WHERE lease IS NOT NULL;
CREATE UNIQUE INDEX jobs_by_key ON jobs (project_id, kind, key) WHERE key IS NOT NULL;
CREATE INDEX jobs_by_revision ON jobs (revision_id);
CREATE INDEX jobs_by_start ON jobs (project_id, started_at) WHERE started_at IS NOT NULL;
CREATE INDEX jobs_queued ON jobs (project_id, priority, is_fresh, id) WHERE state = 'queued';
CREATE INDEX jobs_of_reviews ON jobs (created_at) WHERE state = 'queued' AND priority = 0;
CREATE INDEX jobs_with_labels ON jobs (id) WHERE state = 'queued' AND label_pattern <> '%';
CREATE INDEX jobs_stalled ON jobs (id) WHERE state = 'queued' AND progress IS NOT NULL;
CREATE INDEX jobs_running ON jobs (project_id) WHERE state = 'running';
CREATE INDEX jobs_by_worker ON jobs (worker) WHERE state = 'running' AND worker IS NOT NULL;
CREATE INDEX jobs_unended ON jobs (id) WHERE state IN ('held', 'queued', 'running');
CREATE INDEX replies_by_age ON replies (created_at);
CREATE INDEX commits_by_tree ON commits (project_id, tree) WHERE tree IS NOT NULL;
CREATE INDEX commits_by_parent ON commits (project_id, parent) WHERE parent IS NOT NULL;
CREATE INDEX revisions_by_tree ON revisions (project_id, tree);
CREATE UNIQUE INDEX snapshots_by_tree ON snapshots (tree, environment_id) WHERE tree IS NOT NULL;
CREATE UNIQUE INDEX snapshots_by_commit ON snapshots (commit_id, environment_id, base_id)
    WHERE commit_id IS NOT NULL;
CREATE UNIQUE INDEX places_by_commit ON places (commit_id, branch_id);
CREATE INDEX tracks_stale ON tracks (id) WHERE stale_from IS NOT NULL;
CREATE INDEX changes_by_series ON changes (track_id, series, position);
CREATE INDEX outbox_due ON outbox (due_at) WHERE ended_at IS NULL;
CREATE INDEX outbox_by_subject ON outbox (lane, kind, subject) WHERE ended_at IS NULL;
CREATE INDEX outbox_by_project ON outbox (project_id, id);
CREATE INDEX outbox_undelivered ON outbox (project_id, id) WHERE state <> 'delivered';
CREATE INDEX outbox_by_age ON outbox (ended_at) WHERE ended_at IS NOT NULL;
CREATE INDEX reviews_by_state ON reviews (project_id, review_state, id);
CREATE INDEX reviews_by_landing ON reviews (project_id, landed_commit, key)
    WHERE landed_commit IS NOT NULL;
CREATE INDEX revisions_by_receiver ON revisions (project_id, receiver) WHERE receiver IS NOT NULL;
CREATE INDEX revisions_to_expire ON revisions (ended_at) WHERE expired_at IS NULL;
CREATE INDEX hooks_by_project ON hooks (project_id, id);
COMMIT;
PRAGMA user_version = 1;
