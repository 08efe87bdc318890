CREATE TABLE blocks (
    environment_id bigint NOT NULL,
    number integer NOT NULL,
    snapshot_id bigint NOT NULL,
    cells bytea NOT NULL
);
CREATE TABLE branches (
    id bigint NOT NULL,
    project_id bigint NOT NULL,
    name text COLLATE pg_catalog."C",
    is_default boolean NOT NULL
);
CREATE SEQUENCE branches_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE branches_id_seq OWNED BY branches.id;
CREATE TABLE changes (
    track_id bigint NOT NULL,
    "position" bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    series integer NOT NULL,
    since_position bigint NOT NULL,
    value_before double precision NOT NULL,
    value_after double precision NOT NULL
);
CREATE TABLE commits (
    id bigint NOT NULL,
    project_id bigint NOT NULL,
    hash text NOT NULL COLLATE pg_catalog."C",
    tree text COLLATE pg_catalog."C",
    parent text COLLATE pg_catalog."C",
    title text COLLATE pg_catalog."C",
    author text COLLATE pg_catalog."C",
    "time" bigint,
    depth bigint,
    seen_at bigint NOT NULL,
    state text COLLATE pg_catalog."C",
    error text COLLATE pg_catalog."C",
    blame bigint
);
CREATE SEQUENCE commits_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE commits_id_seq OWNED BY commits.id;
CREATE TABLE environments (
    id bigint NOT NULL,
    project_id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    imported boolean NOT NULL
);
CREATE SEQUENCE environments_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE environments_id_seq OWNED BY environments.id;
CREATE TABLE histories (
    project_id bigint NOT NULL,
    rules text COLLATE pg_catalog."C",
    is_pushed boolean DEFAULT false NOT NULL,
    followed_at timestamp with time zone,
    error text COLLATE pg_catalog."C"
);
CREATE TABLE hooks (
    id bigint NOT NULL,
    project_id bigint NOT NULL,
    url text COLLATE pg_catalog."C",
    secret text COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE hooks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE hooks_id_seq OWNED BY hooks.id;
CREATE TABLE jobs (
    id bigint NOT NULL,
    project_id bigint NOT NULL,
    revision_id bigint,
    kind text NOT NULL COLLATE pg_catalog."C",
    key text COLLATE pg_catalog."C",
    details json NOT NULL,
    priority integer NOT NULL,
    is_fresh boolean NOT NULL,
    labels json NOT NULL,
    label_pattern text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    progress text COLLATE pg_catalog."C",
    lease text COLLATE pg_catalog."C",
    token_id bigint,
    worker text COLLATE pg_catalog."C",
    lost_attempts integer DEFAULT 0 NOT NULL,
    created_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone,
    expires_at timestamp with time zone,
    room_made_at timestamp with time zone,
    outage_since timestamp with time zone,
    retry_at timestamp with time zone,
    report json
);
CREATE SEQUENCE jobs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE jobs_id_seq OWNED BY jobs.id;
CREATE TABLE lanes (
    name text NOT NULL COLLATE pg_catalog."C",
    holder text COLLATE pg_catalog."C",
    free_at timestamp with time zone NOT NULL
);
CREATE TABLE log_chunks (
    revision_id bigint NOT NULL,
    number integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    total bigint NOT NULL,
    step text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE outbox (
    id bigint NOT NULL,
    project_id bigint NOT NULL,
    lane text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    subject text NOT NULL COLLATE pg_catalog."C",
    payload json,
    state text DEFAULT 'waiting'::text NOT NULL COLLATE pg_catalog."C",
    attempts integer DEFAULT 0 NOT NULL,
    error text COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone
);
CREATE SEQUENCE outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE outbox_id_seq OWNED BY outbox.id;
CREATE TABLE patches (
    revision_id bigint NOT NULL,
    content bytea NOT NULL,
    stack json
);
CREATE TABLE places (
    branch_id bigint NOT NULL,
    "position" bigint NOT NULL,
    commit_id bigint NOT NULL,
    is_confirmed boolean NOT NULL
);
CREATE TABLE points (
    track_id bigint NOT NULL,
    "position" bigint NOT NULL,
    commit_id bigint NOT NULL,
    snapshot_id bigint NOT NULL
);
CREATE TABLE projects (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    identity text NOT NULL COLLATE pg_catalog."C",
    repository text NOT NULL COLLATE pg_catalog."C",
    reached text COLLATE pg_catalog."C",
    public boolean NOT NULL,
    trusted_branches json NOT NULL,
    created_at timestamp with time zone NOT NULL,
    credentials text COLLATE pg_catalog."C",
    has_credentials boolean GENERATED ALWAYS AS ((credentials IS NOT NULL)) STORED,
    recipe text COLLATE pg_catalog."C",
    followed_branches json
);
CREATE SEQUENCE projects_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE projects_id_seq OWNED BY projects.id;
CREATE TABLE renames (
    project_id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    former text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE replies (
    token_id bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL COLLATE pg_catalog."C",
    reply text COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL
);
CREATE TABLE reports (
    revision_id bigint NOT NULL,
    document json NOT NULL
);
CREATE TABLE results (
    project_id bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    reusable boolean NOT NULL,
    document json NOT NULL
);
CREATE TABLE review_systems (
    project_id bigint NOT NULL,
    stamp text NOT NULL COLLATE pg_catalog."C",
    settings json NOT NULL,
    secrets text NOT NULL COLLATE pg_catalog."C",
    memory text COLLATE pg_catalog."C",
    checked json,
    polled_at bigint NOT NULL
);
CREATE TABLE reviews (
    id bigint NOT NULL,
    project_id bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    title text COLLATE pg_catalog."C",
    revisions integer NOT NULL,
    created_at timestamp with time zone NOT NULL,
    review_state text DEFAULT 'open'::text NOT NULL COLLATE pg_catalog."C",
    review_url text COLLATE pg_catalog."C",
    review_author text COLLATE pg_catalog."C",
    landed_commit text COLLATE pg_catalog."C",
    landed_with text COLLATE pg_catalog."C"
);
CREATE SEQUENCE reviews_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE reviews_id_seq OWNED BY reviews.id;
CREATE TABLE revisions (
    id bigint NOT NULL,
    project_id bigint NOT NULL,
    review_id bigint NOT NULL,
    number integer NOT NULL,
    title text COLLATE pg_catalog."C",
    requested_base text COLLATE pg_catalog."C",
    requested_head text COLLATE pg_catalog."C",
    base text COLLATE pg_catalog."C",
    head text COLLATE pg_catalog."C",
    tree text COLLATE pg_catalog."C",
    state text DEFAULT 'queued'::text NOT NULL COLLATE pg_catalog."C",
    step integer DEFAULT 1 NOT NULL,
    progress text COLLATE pg_catalog."C",
    verdict text COLLATE pg_catalog."C",
    error text COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    receiver text COLLATE pg_catalog."C",
    head_ref text COLLATE pg_catalog."C",
    approved boolean DEFAULT false NOT NULL,
    awaits_approval boolean DEFAULT false NOT NULL,
    accepted json,
    pending_since timestamp with time zone,
    expired_at timestamp with time zone
);
CREATE SEQUENCE revisions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE revisions_id_seq OWNED BY revisions.id;
CREATE TABLE samples (
    snapshot_id bigint NOT NULL,
    block integer NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE searches (
    track_id bigint NOT NULL,
    commit_id bigint NOT NULL,
    tries integer NOT NULL,
    is_answered boolean NOT NULL
);
CREATE TABLE series (
    project_id bigint NOT NULL,
    number integer NOT NULL,
    benchmark text NOT NULL COLLATE pg_catalog."C",
    metric text NOT NULL COLLATE pg_catalog."C",
    unit text NOT NULL COLLATE pg_catalog."C",
    higher_is_better boolean NOT NULL,
    authority integer DEFAULT 0 NOT NULL,
    threshold double precision,
    decides boolean,
    former integer,
    is_former boolean DEFAULT false NOT NULL
);
CREATE TABLE sessions (
    hash text NOT NULL COLLATE pg_catalog."C",
    token_id bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE settings (
    name text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE sign_in_links (
    hash text NOT NULL COLLATE pg_catalog."C",
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE snapshots (
    id bigint NOT NULL,
    environment_id bigint NOT NULL,
    tree text COLLATE pg_catalog."C",
    commit_id bigint,
    base_id bigint DEFAULT 0 NOT NULL,
    blocks bytea,
    cases json,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE snapshots_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE snapshots_id_seq OWNED BY snapshots.id;
CREATE TABLE tare_version (
    version integer
);
CREATE TABLE threads (
    project_id bigint NOT NULL,
    review text NOT NULL COLLATE pg_catalog."C",
    document json NOT NULL
);
CREATE TABLE tokens (
    id bigint NOT NULL,
    hash text NOT NULL COLLATE pg_catalog."C",
    name text COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    project_id bigint,
    server text COLLATE pg_catalog."C",
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone,
    revoked_at timestamp with time zone
);
CREATE SEQUENCE tokens_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE tokens_id_seq OWNED BY tokens.id;
CREATE TABLE tracks (
    id bigint NOT NULL,
    branch_id bigint NOT NULL,
    environment_id bigint NOT NULL,
    stale_from bigint,
    touched_from bigint,
    claimed_until timestamp with time zone,
    misses integer DEFAULT 0 NOT NULL,
    updated_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE tracks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE tracks_id_seq OWNED BY tracks.id;
CREATE TABLE workers (
    id bigint NOT NULL,
    token_id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    scope bigint NOT NULL,
    labels json NOT NULL,
    offer text NOT NULL COLLATE pg_catalog."C",
    state text NOT NULL COLLATE pg_catalog."C",
    seen_at timestamp with time zone NOT NULL
);
CREATE SEQUENCE workers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE workers_id_seq OWNED BY workers.id;
ALTER TABLE ONLY branches ALTER COLUMN id SET DEFAULT nextval('branches_id_seq'::regclass);
ALTER TABLE ONLY commits ALTER COLUMN id SET DEFAULT nextval('commits_id_seq'::regclass);
ALTER TABLE ONLY environments ALTER COLUMN id SET DEFAULT nextval('environments_id_seq'::regclass);
ALTER TABLE ONLY hooks ALTER COLUMN id SET DEFAULT nextval('hooks_id_seq'::regclass);
ALTER TABLE ONLY jobs ALTER COLUMN id SET DEFAULT nextval('jobs_id_seq'::regclass);
ALTER TABLE ONLY outbox ALTER COLUMN id SET DEFAULT nextval('outbox_id_seq'::regclass);
ALTER TABLE ONLY projects ALTER COLUMN id SET DEFAULT nextval('projects_id_seq'::regclass);
ALTER TABLE ONLY reviews ALTER COLUMN id SET DEFAULT nextval('reviews_id_seq'::regclass);
ALTER TABLE ONLY revisions ALTER COLUMN id SET DEFAULT nextval('revisions_id_seq'::regclass);
ALTER TABLE ONLY snapshots ALTER COLUMN id SET DEFAULT nextval('snapshots_id_seq'::regclass);
ALTER TABLE ONLY tokens ALTER COLUMN id SET DEFAULT nextval('tokens_id_seq'::regclass);
ALTER TABLE ONLY tracks ALTER COLUMN id SET DEFAULT nextval('tracks_id_seq'::regclass);
ALTER TABLE ONLY workers ALTER COLUMN id SET DEFAULT nextval('workers_id_seq'::regclass);
INSERT INTO blocks VALUES (1, 0, 1, '\x010500000000b842394106000000000000004863ee06');
INSERT INTO blocks VALUES (1, 0, 2, '\x010500000000b0282d4106000000000000004863ee06');
INSERT INTO blocks VALUES (1, 0, 3, '\x010500000000b842394106000000000000004863ee06');
INSERT INTO blocks VALUES (1, 0, 4, '\x0105000000008cf8414106000000000000004863ee06');
INSERT INTO blocks VALUES (2, 0, 5, '\x020100000000de399a4103000000b6d2dc4a');
INSERT INTO blocks VALUES (2, 0, 6, '\x030100000000de399a4103000000b6d2dc4a');
INSERT INTO branches VALUES (1, 1, 'main', true);
INSERT INTO changes VALUES (1, 1000000001, 'step', 1, 1000000000, 955480, 1655480);
INSERT INTO commits VALUES (1, 1, 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa', 'bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb', NULL, NULL, NULL, NULL, NULL, 1798912159, NULL, NULL, NULL);
INSERT INTO commits VALUES (2, 1, '57e8a7776d6892a83f2a49678f8141f4fb883e62', 'cccccccccccccccccccccccccccccccccccccccc', NULL, NULL, NULL, NULL, NULL, 1798912159, NULL, NULL, NULL);
INSERT INTO commits VALUES (3, 1, 'f5f65bde511aff50c72d5f5ada06a6ab3da29e9e', '6625c4f8ef54807602c26e1cbe458ff6ba69904b', NULL, 'Change', 'tare tests', 1798912158, NULL, 1798912159, 'measured', NULL, NULL);
INSERT INTO commits VALUES (4, 1, '5b09532912d2197ff6494984403788b9a1171f86', 'b478899646f08df2aab4bf978f3e13329ad516f4', 'f5f65bde511aff50c72d5f5ada06a6ab3da29e9e', 'Spin twice as long', 'tare tests', 1798912158, NULL, 1798912159, 'measured', NULL, 2);
INSERT INTO commits VALUES (5, 1, 'b3f75d3907a69c21122fcb11b5b8f1182f8a728a', '478085a563f7f654a255037c1a9fd3afd1b7dd64', '5b09532912d2197ff6494984403788b9a1171f86', 'Say so', 'tare tests', 1798912159, NULL, 1798912159, 'measured', NULL, NULL);
INSERT INTO environments VALUES (1, 1, 'translator-248b3df70d54329e', false);
INSERT INTO environments VALUES (2, 1, 'imported', true);
INSERT INTO histories VALUES (1, '{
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
}', false, '2027-01-02 17:49:24.921+00', NULL);
INSERT INTO hooks VALUES (1, 1, '+skcrcDiTJ8L2CWENQ+iBNxWodq/DKwP/TWRThM5cE36lGhTi/Uc8j7DJtX2E6+4Z1CKfrAsza9DfFk7jCAdG2NgLcZMHQ==', 'DWDPqZUGRwqD/FCnW4PhoZ8Bn6lPa6E8f5+s57g0ufyQ+/Dch+pfgdZ7Xuenuu0qfOB1Jhd1', '2027-01-02 17:49:26.465+00');
INSERT INTO jobs VALUES (1, 1, 1, 'revision', NULL, '{"target_tip":"306a967f976ebd7de25d9e0aa1cf499e8b6d4928"}', 0, true, '[]', '%', 'ended', NULL, '1e369156-0fc8-4cc6-9b1b-9cfc7b749d43', 2, 'unnamed', 0, '2027-01-02 17:49:19.118+00', '2027-01-02 17:49:19.123+00', '2027-01-02 17:49:49.123+00', NULL, NULL, NULL, NULL);
INSERT INTO jobs VALUES (2, 1, NULL, 'follow', NULL, '{"branches":null,"landmarks":{},"unconfirmed":{}}', 1, true, '[]', '%', 'ended', NULL, '26dd83c5-1be7-4da8-86db-1f5790d13470', 3, 'example:17781', 0, '2027-01-02 17:49:19.366+00', '2027-01-02 17:49:19.423+00', '2027-01-02 17:49:49.429+00', NULL, NULL, NULL, NULL);
INSERT INTO jobs VALUES (3, 1, NULL, 'commit', NULL, '{"commit":"b3f75d3907a69c21122fcb11b5b8f1182f8a728a"}', 1, true, '[]', '%', 'ended', 'counting spin', '30217b53-a0d2-4500-be49-bd58100bf779', 3, 'example:17781', 0, '2027-01-02 17:49:19.439+00', '2027-01-02 17:49:19.481+00', '2027-01-02 17:49:49.506+00', NULL, NULL, NULL, NULL);
INSERT INTO jobs VALUES (4, 1, NULL, 'commit', NULL, '{"commit":"f5f65bde511aff50c72d5f5ada06a6ab3da29e9e"}', 2, true, '[]', '%', 'ended', 'counting spin', '82a341c1-56b2-4368-a0ff-a3389d3f3f79', 3, 'example:17781', 0, '2027-01-02 17:49:19.585+00', '2027-01-02 17:49:20.166+00', '2027-01-02 17:49:50.193+00', NULL, NULL, NULL, NULL);
INSERT INTO jobs VALUES (5, 1, NULL, 'commit', NULL, '{"commit":"5b09532912d2197ff6494984403788b9a1171f86","environment":"translator-248b3df70d54329e","track":1,"is_routed":true}', 1, true, '["translator-248b3df70d54329e"]', '% translator-248b3df70d54329e %', 'ended', 'counting spin', 'df8ccb9a-eb23-4225-a7f1-bd5125eeeeb7', 3, 'example:17781', 0, '2027-01-02 17:49:21.1+00', '2027-01-02 17:49:21.185+00', '2027-01-02 17:49:51.189+00', NULL, NULL, NULL, NULL);
INSERT INTO jobs VALUES (6, 1, 2, 'revision', NULL, '{}', 1, true, '[]', '%', 'ended', 'timing spin (pair 1)', 'a368316e-dd65-4a31-89b8-c010061300f6', 3, 'example:17781', 0, '2027-01-02 17:49:21.926+00', '2027-01-02 17:49:22.022+00', '2027-01-02 17:49:52.023+00', NULL, NULL, NULL, NULL);
INSERT INTO jobs VALUES (7, 1, NULL, 'follow', NULL, '{"branches":null,"landmarks":{"main":["b3f75d3907a69c21122fcb11b5b8f1182f8a728a","5b09532912d2197ff6494984403788b9a1171f86"]},"unconfirmed":{"main":[]}}', 1, true, '[]', '%', 'ended', NULL, '4dcdb63e-3858-4e5e-a0fb-0188e315b4aa', 3, 'example:17781', 0, '2027-01-02 17:49:22.057+00', '2027-01-02 17:49:24.649+00', '2027-01-02 17:49:54.661+00', NULL, NULL, NULL, NULL);
INSERT INTO jobs VALUES (8, 1, 3, 'revision', NULL, '{}', 0, true, '[]', '%', 'ended', 'timing spin (pair 1)', '6c25d814-aeff-431a-9596-6a92f99459e3', 3, 'example:17781', 0, '2027-01-02 17:49:24.779+00', '2027-01-02 17:49:24.789+00', '2027-01-02 17:49:54.802+00', NULL, NULL, NULL, NULL);
INSERT INTO jobs VALUES (9, 1, NULL, 'follow', 'follow', '{"branches":null,"landmarks":{"main":["b3f75d3907a69c21122fcb11b5b8f1182f8a728a","5b09532912d2197ff6494984403788b9a1171f86"]},"unconfirmed":{"main":[]}}', 1, true, '[]', '%', 'queued', NULL, NULL, NULL, NULL, 0, '2027-01-02 17:49:24.921+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO jobs VALUES (10, 1, 4, 'revision', NULL, '{}', 0, true, '[]', '%', 'queued', NULL, NULL, NULL, NULL, 0, '2027-01-02 17:49:26.472+00', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO lanes VALUES ('review system 1', NULL, '2027-01-02 17:49:19.281+00');
INSERT INTO log_chunks VALUES (3, 1, '7dc62031-20d6-45d4-8f6c-db1a880f4fd1', 385, 'building the head', 'In file included from main.c:2:
turns.h:1:2: warning: #warning for the log [-Wcpp]
    1 | #warning for the log
      |  ^~~~~~~
');
INSERT INTO outbox VALUES (1, 1, 'review system 1', 'check', 'the review system', NULL, 'delivered', 1, NULL, '2027-01-02 17:49:19.05+00', '2027-01-02 17:49:19.05+00', '2027-01-02 17:49:19.079+00');
INSERT INTO outbox VALUES (2, 1, 'review system 1', 'poll', 'the review system', '{}', 'waiting', 0, NULL, '2027-01-02 17:49:19.05+00', '2027-01-02 18:04:19.083+00', NULL);
INSERT INTO outbox VALUES (3, 1, 'review system 1', 'sync', 'review 1', NULL, 'delivered', 1, NULL, '2027-01-02 17:49:19.094+00', '2027-01-02 17:49:19.094+00', '2027-01-02 17:49:19.131+00');
INSERT INTO outbox VALUES (4, 1, 'review system 1', 'status', 'review 1 at 57e8a7776d6892a83f2a49678f8141f4fb883e62', NULL, 'delivered', 1, NULL, '2027-01-02 17:49:19.119+00', '2027-01-02 17:49:19.123+00', '2027-01-02 17:49:19.147+00');
INSERT INTO outbox VALUES (5, 1, 'review system 1', 'comment', 'review 1', NULL, 'delivered', 1, NULL, '2027-01-02 17:49:19.119+00', '2027-01-02 17:49:19.154+00', '2027-01-02 17:49:19.173+00');
INSERT INTO outbox VALUES (6, 1, 'review system 1', 'status', 'review 1 at 57e8a7776d6892a83f2a49678f8141f4fb883e62', NULL, 'delivered', 1, NULL, '2027-01-02 17:49:19.154+00', '2027-01-02 17:49:19.154+00', '2027-01-02 17:49:19.179+00');
INSERT INTO outbox VALUES (7, 1, 'review system 1', 'notes', 'review 1', NULL, 'delivered', 1, NULL, '2027-01-02 17:49:19.169+00', '2027-01-02 17:49:19.169+00', '2027-01-02 17:49:19.183+00');
INSERT INTO outbox VALUES (8, 1, 'review system 1', 'sync', 'review 1', NULL, 'delivered', 1, NULL, '2027-01-02 17:49:19.205+00', '2027-01-02 17:49:19.205+00', '2027-01-02 17:49:19.246+00');
INSERT INTO outbox VALUES (9, 1, 'review system 1', 'status', 'review 1 at 57e8a7776d6892a83f2a49678f8141f4fb883e62', NULL, 'delivered', 1, NULL, '2027-01-02 17:49:19.234+00', '2027-01-02 17:49:19.234+00', '2027-01-02 17:49:19.265+00');
INSERT INTO outbox VALUES (10, 1, 'review system 1', 'comment', 'review 1', NULL, 'delivered', 1, NULL, '2027-01-02 17:49:19.234+00', '2027-01-02 17:49:19.234+00', '2027-01-02 17:49:19.281+00');
INSERT INTO patches VALUES (3, '\x46726f6d2033663831626366613633633931333737373564663965363538353963346433383138396161333165204d6f6e205365702031372030303a30303a303020323030310a46726f6d3a2074617265207465737473203c7465737473406578616d706c652e696e76616c69643e0a446174653a205361742c2032204a616e20323032372031373a34393a3234202b303030300a5375626a6563743a205b50415443485d203d3f5554462d383f713f5370696e3d3230666f723d32306c273d43333d4139743d43333d41393d32303d46303d39463d41363d38303f3d0a4d494d452d56657273696f6e3a20312e300a436f6e74656e742d547970653a20746578742f706c61696e3b20636861727365743d5554462d380a436f6e74656e742d5472616e736665722d456e636f64696e673a20386269740a0a2d2d2d0a207475726e732e68207c2033202b2b2d0a20312066696c65206368616e6765642c203220696e73657274696f6e73282b292c20312064656c6574696f6e282d290a0a64696666202d2d67697420612f7475726e732e6820622f7475726e732e680a696e64657820343937386363302e2e35363839326631203130303634340a2d2d2d20612f7475726e732e680a2b2b2b20622f7475726e732e680a4040202d31202b312c322040400a2d23646566696e65205455524e53203230303030300a2b237761726e696e6720666f7220746865206c6f670a2b23646566696e65205455524e53203330303030300a2d2d200a322e33392e350a0a', NULL);
INSERT INTO patches VALUES (4, '\x2d2d2d20612f66696c650a2b2b2b20622f66696c650a4040202d31202b312040400a2d6f6c640a2b6e65770a', NULL);
INSERT INTO places VALUES (1, 1000000000, 3, true);
INSERT INTO places VALUES (1, 1000000001, 4, true);
INSERT INTO places VALUES (1, 1000000002, 5, true);
INSERT INTO points VALUES (1, 1000000000, 3, 2);
INSERT INTO points VALUES (1, 1000000001, 4, 3);
INSERT INTO points VALUES (1, 1000000002, 5, 1);
INSERT INTO points VALUES (2, 1000000001, 4, 5);
INSERT INTO points VALUES (2, 1000000002, 5, 6);
INSERT INTO projects VALUES (1, 'demo', 'f3918f9534632dd5d91e4d10605e5048', '/srv/demo', '/srv/demo', false, '[]', '2027-01-02 17:49:19.045+00', 'SDfo3Ivv2LjBpF9xgCN2ZfyS5B9B+yCkDj1gthsPjLkOUAFQcei9ATfNdRLBTui0Q68RyGo7eDla54Wupod3oz8qMOWkCs/wBVw+wguM3uFdkFimkgFlUQ==', DEFAULT, NULL, '[]');
INSERT INTO renames VALUES (1, 'parse', 'read');
INSERT INTO replies VALUES (2, '59f8b912-962c-4285-9167-676471d17e67', '18955b191cf155f9ab71f46fcb89597e9b22a904ff8579476d0829f9c78ec9cf', '4EJdOrKQz/qiW2T0179qLZhp6970aj0zgeMMxBhrSGbTYW8RB+0taALNfhRGRkiP/iQXVgvTaewUCdSbu8CRXKsPyWQOo7jz+mjMVEdpfZ9hxWzo7QjxStEoBs12FGtOQct/m2rb8S4uK9VV', '2027-01-02 17:49:19.585+00');
INSERT INTO replies VALUES (2, 'a', 'acb8943b0cf6dc821e146842b13c7d155977d1a02b0ec514dfd3e815e8ec5521', 'qkpJN2BX5axll8LPVKtbeGJXQIJ85WbTwO7mVnZ96o1LH5uIp4kt3I5c+0TvV72nH5ZNK2cpQfCdXKCa5s1IQDdYi9BaNwrNeHuTScj8HGItimygERcouD9Hf5se63dzsCA6BoiYtAf7F6r6PjCnUFKFJ5LtEwfpj1nWBzWwXeCYwH4rpskDzp/mAoKcLuq1iosKzcXRuUK7kNTJ/mywbxFaTqKJg85tHflT7CuKZL3TapQ9VIHfgDF7xyfJMNyOPlFQ98zpRE/Z0L/YbXPgcRcdfGIp+ax+R3yCTfRR4Q4JpkImXz9qR9V7SKk7Hj4v0pmrWcWLRa5KWF1qqoe4e4/SfdkZ7JPbumCZMjHqHaQPQqUiMl+qoTkrp4t9kUjsov1FzeavTf7h6tKo3gAs4H3bLjVC4rTZuAUh6TEdlZxTIcEMqrFIwPBTZsDgv3CCNXFrqPBSBtn0nPTUhl4mkDR+W3XBT43zG06EeDjkuVrEn1Rbj/biGWOJIZHzzYzUXGlNU5WYtcdQP7iptFZDQQaWcrPZwu0b3SiDGsr4FPcQGf5nMDCPvgPvN4W3W1Nh0KSvkwnSxRa1XOiMP1kRORYirChfkZgQlO2vw7MN6kxdSogEgCPG3WrXLjkHq5NVVf7gYM/0m6E0', '2027-01-02 17:49:26.471+00');
INSERT INTO reports VALUES (1, '{"verdict":"regressed","rows":[{"benchmark":"parse","metric":"instructions","unit":"count","better":"lower","decides":true,"base":1000000,"head":1040000,"percent":4,"threshold":0.2,"status":"regressed","reason":null},{"benchmark":"idle","metric":"instructions","unit":"count","better":"lower","decides":true,"base":1000000,"head":1000000,"percent":0,"threshold":0.2,"status":"unchanged","reason":null}],"blame":[{"benchmark":"parse","metric":"instructions","function":"sum","file":"sum.c","line":10,"side":"head","delta":39000,"text":"for (i = 0; i < strlen(text); i++)"}],"diff":[{"base":"sum.c","head":"sum.c","binary":false,"hunks":[[{"origin":"+","text":"for (i = 0; i < strlen(text); i++)","head":10}]]}]}');
INSERT INTO reports VALUES (2, '{"verdict":"regressed","reason":null,"base":{"commit":"f5f65bde511aff50c72d5f5ada06a6ab3da29e9e","tree":"6625c4f8ef54807602c26e1cbe458ff6ba69904b","trusted":true},"head":{"commit":"5b09532912d2197ff6494984403788b9a1171f86","tree":"b478899646f08df2aab4bf978f3e13329ad516f4","build_reused":false,"stages_reused":0},"steps":{"check_out":1221000,"build":223279000,"count":889109000,"explain":1112929000,"time":101983000},"rows":[{"benchmark":"main","metric":"code_size","unit":"bytes","better":"lower","decides":false,"base":406,"head":406,"percent":0,"threshold":1,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"main","metric":"data_size","unit":"bytes","better":"lower","decides":false,"base":1589,"head":1589,"percent":0,"threshold":1,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"instructions","unit":"count","better":"lower","decides":true,"base":955480,"head":1655480,"percent":73.2616,"threshold":0.2,"status":"regressed","reason":null,"repeats":6,"reused":false,"base_reused":true,"threaded":true,"spread":0.0},{"benchmark":"spin","metric":"wall_time","unit":"ns","better":"lower","decides":true,"base":4775573,"head":6332124,"percent":32.594,"threshold":1000000,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"cpu_time","unit":"ns","better":"lower","decides":false,"base":1121000,"head":1192000,"percent":6.3336,"threshold":1000000,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"max_rss","unit":"bytes","better":"lower","decides":false,"base":1536000,"head":1462272,"percent":-4.8,"threshold":17.0667,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"heap_allocations","unit":"count","better":"lower","decides":false,"base":15,"head":15,"percent":0,"threshold":5,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"heap_bytes","unit":"bytes","better":"lower","decides":false,"base":656,"head":656,"percent":0,"threshold":5,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"estimated_cycles","unit":"count","better":"lower","decides":false,"base":203535,"head":345161,"percent":69.5831,"threshold":5,"status":"regressed","reason":null,"repeats":1,"analysed_percent":99.5}],"failures":[],"blame":[{"benchmark":"spin","metric":"instructions","function":"main","file":"turns.h","line":1,"side":"head","delta":700000,"text":"#define TURNS 200000","indirect":0,"guess":false}],"functions":[{"benchmark":"spin","function":"spin","object":"/tare/src/main","base":700004,"head":1400004,"delta":700000}],"loops":[{"benchmark":"spin","function":"spin","file":"main.c","line":6,"kind":"loop","status":"same","triple":"x86_64-pc-linux-gnu","cpu":"znver5","percent":0.0,"base":{"function":"spin","file":"main.c","line":6,"iterations":99999,"block_throughput":1.33,"cycles_per_iteration":1.43,"ipc":4.9,"uops":7,"dispatch_width":6,"instructions":[{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.33,"Zn4AGU2":0.34,"Zn4LSU.0":0.02,"Zn4LSU.1":0.02,"Zn4LSU.2":0.96,"Zn4Load.0":0.33,"Zn4Load.1":0.33,"Zn4Load.2":0.34},"file":"main.c","line":6},{"text":"addq $1, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.02,"Zn4ALU1":0.32,"Zn4ALU2":0.34,"Zn4ALU3":0.32},"file":"main.c","line":6},{"text":"movq %rax, -8(%rsp)","uops":1,"latency":1,"reciprocal_throughput":1.0,"may_load":false,"may_store":true,"side_effects":false,"critical":true,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.34,"Zn4AGU2":0.33,"Zn4LSU.0":0.68,"Zn4LSU.1":1.3,"Zn4LSU.2":0.02,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"file":"main.c","line":6},{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.34,"Zn4AGU1":0.33,"Zn4AGU2":0.33,"Zn4LSU.0":0.63,"Zn4LSU.1":0.02,"Zn4LSU.2":0.35,"Zn4Load.0":0.33,"Zn4Load.1":0.34,"Zn4Load.2":0.33},"file":"main.c","line":6},{"text":"cmpq %rdi, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU1":0.34,"Zn4ALU2":0.32,"Zn4ALU3":0.34},"file":"main.c","line":6},{"text":"jge","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.54,"Zn4BRU1":0.46},"file":"main.c","line":6},{"text":"jmp","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.45,"Zn4BRU1":0.55},"file":"main.c","line":6}],"pressure":{"Zn4AGU0":1.0,"Zn4AGU1":1.0,"Zn4AGU2":1.0,"Zn4ALU0":1.01,"Zn4ALU1":0.66,"Zn4ALU2":0.66,"Zn4ALU3":0.66,"Zn4BRU1":1.01,"Zn4LSU.0":1.33,"Zn4LSU.1":1.34,"Zn4LSU.2":1.33,"Zn4Load.0":0.66,"Zn4Load.1":0.67,"Zn4Load.2":0.67,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"bottleneck":"Zn4LSU.1 is busy for 1.3 of the 1.4 cycles, most of all with movq","calls":0,"string_instructions":0,"length":7},"head":{"function":"spin","file":"main.c","line":6,"iterations":199999,"block_throughput":1.33,"cycles_per_iteration":1.43,"ipc":4.9,"uops":7,"dispatch_width":6,"instructions":[{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.33,"Zn4AGU2":0.34,"Zn4LSU.0":0.02,"Zn4LSU.1":0.02,"Zn4LSU.2":0.96,"Zn4Load.0":0.33,"Zn4Load.1":0.33,"Zn4Load.2":0.34},"file":"main.c","line":6},{"text":"addq $1, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.02,"Zn4ALU1":0.32,"Zn4ALU2":0.34,"Zn4ALU3":0.32},"file":"main.c","line":6},{"text":"movq %rax, -8(%rsp)","uops":1,"latency":1,"reciprocal_throughput":1.0,"may_load":false,"may_store":true,"side_effects":false,"critical":true,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.34,"Zn4AGU2":0.33,"Zn4LSU.0":0.68,"Zn4LSU.1":1.3,"Zn4LSU.2":0.02,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"file":"main.c","line":6},{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.34,"Zn4AGU1":0.33,"Zn4AGU2":0.33,"Zn4LSU.0":0.63,"Zn4LSU.1":0.02,"Zn4LSU.2":0.35,"Zn4Load.0":0.33,"Zn4Load.1":0.34,"Zn4Load.2":0.33},"file":"main.c","line":6},{"text":"cmpq %rdi, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU1":0.34,"Zn4ALU2":0.32,"Zn4ALU3":0.34},"file":"main.c","line":6},{"text":"jge","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.54,"Zn4BRU1":0.46},"file":"main.c","line":6},{"text":"jmp","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.45,"Zn4BRU1":0.55},"file":"main.c","line":6}],"pressure":{"Zn4AGU0":1.0,"Zn4AGU1":1.0,"Zn4AGU2":1.0,"Zn4ALU0":1.01,"Zn4ALU1":0.66,"Zn4ALU2":0.66,"Zn4ALU3":0.66,"Zn4BRU1":1.01,"Zn4LSU.0":1.33,"Zn4LSU.1":1.34,"Zn4LSU.2":1.33,"Zn4Load.0":0.66,"Zn4Load.1":0.67,"Zn4Load.2":0.67,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"bottleneck":"Zn4LSU.1 is busy for 1.3 of the 1.4 cycles, most of all with movq","calls":0,"string_instructions":0,"length":7}}],"cpus":[{"name":"znver5","triple":"x86_64-pc-linux-gnu","llvm_version":"19.1.7","resources":[{"name":"Zn4AGU0","units":1,"mask":"0x0000000000000001","members":[]},{"name":"Zn4AGU1","units":1,"mask":"0x0000000000000002","members":[]},{"name":"Zn4AGU2","units":1,"mask":"0x0000000000000004","members":[]},{"name":"Zn4AGU012","units":3,"mask":"0x0000000000020007","members":["Zn4AGU0","Zn4AGU1","Zn4AGU2"]},{"name":"Zn4ALU0","units":1,"mask":"0x0000000000000008","members":[]},{"name":"Zn4ALU1","units":1,"mask":"0x0000000000000010","members":[]},{"name":"Zn4ALU2","units":1,"mask":"0x0000000000000020","members":[]},{"name":"Zn4ALU3","units":1,"mask":"0x0000000000000040","members":[]},{"name":"Zn4ALU03","units":2,"mask":"0x0000000000040048","members":["Zn4ALU0","Zn4ALU3"]},{"name":"Zn4ALU12","units":2,"mask":"0x0000000000080030","members":["Zn4ALU1","Zn4ALU2"]},{"name":"Zn4ALU0123","units":4,"mask":"0x0000000000100078","members":["Zn4ALU0","Zn4ALU1","Zn4ALU2","Zn4ALU3"]},{"name":"Zn4BRU1","units":1,"mask":"0x0000000000000080","members":[]},{"name":"Zn4BRU01","units":2,"mask":"0x0000000000200088","members":["Zn4ALU0","Zn4BRU1"]},{"name":"Zn4FP","units":6,"mask":"0x0000000000401f00","members":["Zn4FP0","Zn4FP2","Zn4FP1","Zn4FP3","Zn4FP45"]},{"name":"Zn4FP0","units":1,"mask":"0x0000000000000100","members":[]},{"name":"Zn4FP1","units":1,"mask":"0x0000000000000200","members":[]},{"name":"Zn4FP2","units":1,"mask":"0x0000000000000400","members":[]},{"name":"Zn4FP3","units":1,"mask":"0x0000000000000800","members":[]},{"name":"Zn4FP45","units":2,"mask":"0x0000000000001000","members":[]},{"name":"Zn4FPAES01","units":2,"mask":"0x0000000000800300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPCLM01","units":2,"mask":"0x0000000001000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPFAdd01","units":2,"mask":"0x0000000002000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFCvt01","units":2,"mask":"0x0000000004000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc01","units":2,"mask":"0x0000000008000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPFMisc12","units":2,"mask":"0x0000000010000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPFMisc23","units":2,"mask":"0x0000000020000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc123","units":3,"mask":"0x0000000040000e00","members":["Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc0123","units":4,"mask":"0x0000000080000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMul01","units":2,"mask":"0x0000000100000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPOpMask4","units":2,"mask":"0x0000000200001000","members":["Zn4FP45"]},{"name":"Zn4FPOpMask01","units":2,"mask":"0x0000000400000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPSt","units":1,"mask":"0x0000000000002000","members":[]},{"name":"Zn4FPU0123","units":4,"mask":"0x0000000800000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVAdd01","units":2,"mask":"0x0000001000000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPVAdd12","units":2,"mask":"0x0000002000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPVAdd0123","units":4,"mask":"0x0000004000000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVMisc0123","units":4,"mask":"0x0000008000000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVMul01","units":2,"mask":"0x0000010000000900","members":["Zn4FP0","Zn4FP3"]},{"name":"Zn4FPVShift01","units":2,"mask":"0x0000020000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPVShuf01","units":2,"mask":"0x0000040000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4Int","units":9,"mask":"0x00000800000000ff","members":["Zn4ALU0","Zn4AGU0","Zn4ALU0","Zn4ALU1","Zn4AGU1","Zn4ALU2","Zn4AGU2","Zn4ALU3","Zn4BRU1"]},{"name":"Zn4LSU","units":3,"mask":"0x0000000000004000","members":[]},{"name":"Zn4Load","units":3,"mask":"0x0000000000008000","members":[]},{"name":"Zn4Store","units":2,"mask":"0x0000000000010000","members":[]}]}],"calls":[{"benchmark":"spin","nodes":[{"function":"spin","parent":null,"base":955480,"head":1655480},{"function":"_dl_start","parent":0,"base":236589,"head":236589},{"function":"_dl_sysdep_start","parent":1,"base":235239,"head":235239},{"function":"__GI___tunables_init","parent":2,"base":9500,"head":9500},{"function":"_dl_x86_init_cpu_features","parent":2,"base":7544,"head":7544},{"function":"init_cpu_features","parent":4,"base":7536,"head":7536},{"function":"handle_intel","parent":5,"base":5144,"head":5144},{"function":"intel_check_word","parent":6,"base":4304,"head":4304},{"function":"dl_main","parent":2,"base":217511,"head":217511},{"function":"_dl_init_paths","parent":8,"base":4534,"head":4534},{"function":"_dl_important_hwcaps","parent":9,"base":3954,"head":3954},{"function":"_dl_map_object_deps","parent":8,"base":11663,"head":11663},{"function":"[ld-linux-x86-64.so.2]","parent":11,"base":9100,"head":9100},{"function":"_dl_catch_exception","parent":12,"base":9096,"head":9096},{"function":"openaux","parent":13,"base":8896,"head":8896},{"function":"_dl_map_object","parent":14,"base":8828,"head":8828},{"function":"_dl_load_cache_lookup","parent":15,"base":2646,"head":2646},{"function":"search_cache","parent":16,"base":2074,"head":2074},{"function":"_dl_map_object_from_fd","parent":15,"base":4348,"head":4348},{"function":"_dl_receive_error","parent":8,"base":8216,"head":8216},{"function":"version_check_doit","parent":19,"base":8184,"head":8184},{"function":"_dl_check_all_versions","parent":20,"base":8164,"head":8164},{"function":"_dl_check_map_versions","parent":21,"base":8048,"head":8048},{"function":"_dl_relocate_object","parent":8,"base":179042,"head":179042},{"function":"_dl_lookup_symbol_x","parent":23,"base":117246,"head":117246},{"function":"do_lookup_x","parent":24,"base":76202,"head":76202},{"function":"check_match","parent":25,"base":25260,"head":25260},{"function":"strcmp","parent":26,"base":11556,"head":11556},{"function":"__rtld_malloc_init_real","parent":8,"base":4140,"head":4140},{"function":"lookup_malloc_symbol","parent":28,"base":3926,"head":3926},{"function":"_dl_lookup_symbol_x","parent":29,"base":3598,"head":3598},{"function":"do_lookup_x","parent":30,"base":2566,"head":2566},{"function":"_dl_call_libc_early_init","parent":8,"base":2580,"head":2580},{"function":"__libc_early_init","parent":32,"base":2074,"head":2074},{"function":"__libc_start_main","parent":0,"base":717667,"head":1417667},{"function":"__libc_start_call_main","parent":34,"base":715803,"head":1415803},{"function":"main","parent":35,"base":700013,"head":1400013},{"function":"spin","parent":36,"base":700004,"head":1400004},{"function":"[dash]","parent":35,"base":14660,"head":14660},{"function":"malloc","parent":38,"base":3764,"head":3764},{"function":"_int_malloc","parent":39,"base":1712,"head":1712}]}],"diff":[{"base":"turns.h","head":"turns.h","binary":false,"hunks":[[{"origin":"-","text":"#define TURNS 100000","base":1},{"origin":"+","text":"#define TURNS 200000","head":1}]]}],"unexecuted":[],"inputs":[],"notes":[],"manifests":[],"variants":[],"skipped_groups":[],"title":"Spin twice as long","engine":"translator","environment":"translator-248b3df70d54329e","geometric_mean":null}');
INSERT INTO reports VALUES (3, '{"verdict":"regressed","reason":null,"base":{"commit":"b3f75d3907a69c21122fcb11b5b8f1182f8a728a","tree":"478085a563f7f654a255037c1a9fd3afd1b7dd64","trusted":true},"head":{"commit":null,"tree":"935fc33398158c6ca0dba03dece825999d451de0","build_reused":false,"stages_reused":0},"steps":{"check_out":6540000,"build":419035000,"count":690009000,"explain":151150000,"time":96703000},"rows":[{"benchmark":"main","metric":"code_size","unit":"bytes","better":"lower","decides":false,"base":406,"head":406,"percent":0,"threshold":1,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"main","metric":"data_size","unit":"bytes","better":"lower","decides":false,"base":1589,"head":1589,"percent":0,"threshold":1,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"instructions","unit":"count","better":"lower","decides":true,"base":1655480,"head":2355480,"percent":42.2838,"threshold":0.2,"status":"regressed","reason":null,"repeats":6,"reused":false,"base_reused":true,"threaded":true,"spread":0.0},{"benchmark":"spin","metric":"wall_time","unit":"ns","better":"lower","decides":true,"base":22931462,"head":10000665,"percent":-56.3889,"threshold":1000000,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"cpu_time","unit":"ns","better":"lower","decides":false,"base":1915000,"head":1653000,"percent":-13.6815,"threshold":1000000,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"max_rss","unit":"bytes","better":"lower","decides":false,"base":1667072,"head":1675264,"percent":0.4914,"threshold":15.7248,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"heap_allocations","unit":"count","better":"lower","decides":false,"base":15,"head":15,"percent":0,"threshold":5,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"heap_bytes","unit":"bytes","better":"lower","decides":false,"base":656,"head":656,"percent":0,"threshold":5,"status":"unchanged","reason":null,"repeats":1},{"benchmark":"spin","metric":"estimated_cycles","unit":"count","better":"lower","decides":false,"base":345161,"head":487937,"percent":41.365,"threshold":5,"status":"regressed","reason":null,"repeats":1,"analysed_percent":99.5}],"failures":[],"blame":[{"benchmark":"spin","metric":"instructions","function":"main","file":"turns.h","line":1,"side":"head","delta":700000,"text":"#warning for the log","indirect":0,"guess":false}],"functions":[{"benchmark":"spin","function":"spin","object":"/tare/src/main","base":1400004,"head":2100004,"delta":700000}],"loops":[{"benchmark":"spin","function":"spin","file":"main.c","line":6,"kind":"loop","status":"same","triple":"x86_64-pc-linux-gnu","cpu":"znver5","percent":0.0,"base":{"function":"spin","file":"main.c","line":6,"iterations":199999,"block_throughput":1.33,"cycles_per_iteration":1.43,"ipc":4.9,"uops":7,"dispatch_width":6,"instructions":[{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.33,"Zn4AGU2":0.34,"Zn4LSU.0":0.02,"Zn4LSU.1":0.02,"Zn4LSU.2":0.96,"Zn4Load.0":0.33,"Zn4Load.1":0.33,"Zn4Load.2":0.34},"file":"main.c","line":6},{"text":"addq $1, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.02,"Zn4ALU1":0.32,"Zn4ALU2":0.34,"Zn4ALU3":0.32},"file":"main.c","line":6},{"text":"movq %rax, -8(%rsp)","uops":1,"latency":1,"reciprocal_throughput":1.0,"may_load":false,"may_store":true,"side_effects":false,"critical":true,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.34,"Zn4AGU2":0.33,"Zn4LSU.0":0.68,"Zn4LSU.1":1.3,"Zn4LSU.2":0.02,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"file":"main.c","line":6},{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.34,"Zn4AGU1":0.33,"Zn4AGU2":0.33,"Zn4LSU.0":0.63,"Zn4LSU.1":0.02,"Zn4LSU.2":0.35,"Zn4Load.0":0.33,"Zn4Load.1":0.34,"Zn4Load.2":0.33},"file":"main.c","line":6},{"text":"cmpq %rdi, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU1":0.34,"Zn4ALU2":0.32,"Zn4ALU3":0.34},"file":"main.c","line":6},{"text":"jge","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.54,"Zn4BRU1":0.46},"file":"main.c","line":6},{"text":"jmp","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.45,"Zn4BRU1":0.55},"file":"main.c","line":6}],"pressure":{"Zn4AGU0":1.0,"Zn4AGU1":1.0,"Zn4AGU2":1.0,"Zn4ALU0":1.01,"Zn4ALU1":0.66,"Zn4ALU2":0.66,"Zn4ALU3":0.66,"Zn4BRU1":1.01,"Zn4LSU.0":1.33,"Zn4LSU.1":1.34,"Zn4LSU.2":1.33,"Zn4Load.0":0.66,"Zn4Load.1":0.67,"Zn4Load.2":0.67,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"bottleneck":"Zn4LSU.1 is busy for 1.3 of the 1.4 cycles, most of all with movq","calls":0,"string_instructions":0,"length":7},"head":{"function":"spin","file":"main.c","line":6,"iterations":299999,"block_throughput":1.33,"cycles_per_iteration":1.43,"ipc":4.9,"uops":7,"dispatch_width":6,"instructions":[{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.33,"Zn4AGU2":0.34,"Zn4LSU.0":0.02,"Zn4LSU.1":0.02,"Zn4LSU.2":0.96,"Zn4Load.0":0.33,"Zn4Load.1":0.33,"Zn4Load.2":0.34},"file":"main.c","line":6},{"text":"addq $1, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.02,"Zn4ALU1":0.32,"Zn4ALU2":0.34,"Zn4ALU3":0.32},"file":"main.c","line":6},{"text":"movq %rax, -8(%rsp)","uops":1,"latency":1,"reciprocal_throughput":1.0,"may_load":false,"may_store":true,"side_effects":false,"critical":true,"pressure":{"Zn4AGU0":0.33,"Zn4AGU1":0.34,"Zn4AGU2":0.33,"Zn4LSU.0":0.68,"Zn4LSU.1":1.3,"Zn4LSU.2":0.02,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"file":"main.c","line":6},{"text":"movq -8(%rsp), %rax","uops":1,"latency":5,"reciprocal_throughput":0.33,"may_load":true,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4AGU0":0.34,"Zn4AGU1":0.33,"Zn4AGU2":0.33,"Zn4LSU.0":0.63,"Zn4LSU.1":0.02,"Zn4LSU.2":0.35,"Zn4Load.0":0.33,"Zn4Load.1":0.34,"Zn4Load.2":0.33},"file":"main.c","line":6},{"text":"cmpq %rdi, %rax","uops":1,"latency":1,"reciprocal_throughput":0.25,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU1":0.34,"Zn4ALU2":0.32,"Zn4ALU3":0.34},"file":"main.c","line":6},{"text":"jge","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.54,"Zn4BRU1":0.46},"file":"main.c","line":6},{"text":"jmp","uops":1,"latency":1,"reciprocal_throughput":0.5,"may_load":false,"may_store":false,"side_effects":false,"critical":false,"pressure":{"Zn4ALU0":0.45,"Zn4BRU1":0.55},"file":"main.c","line":6}],"pressure":{"Zn4AGU0":1.0,"Zn4AGU1":1.0,"Zn4AGU2":1.0,"Zn4ALU0":1.01,"Zn4ALU1":0.66,"Zn4ALU2":0.66,"Zn4ALU3":0.66,"Zn4BRU1":1.01,"Zn4LSU.0":1.33,"Zn4LSU.1":1.34,"Zn4LSU.2":1.33,"Zn4Load.0":0.66,"Zn4Load.1":0.67,"Zn4Load.2":0.67,"Zn4Store.0":1.0,"Zn4Store.1":1.0},"bottleneck":"Zn4LSU.1 is busy for 1.3 of the 1.4 cycles, most of all with movq","calls":0,"string_instructions":0,"length":7}}],"cpus":[{"name":"znver5","triple":"x86_64-pc-linux-gnu","llvm_version":"19.1.7","resources":[{"name":"Zn4AGU0","units":1,"mask":"0x0000000000000001","members":[]},{"name":"Zn4AGU1","units":1,"mask":"0x0000000000000002","members":[]},{"name":"Zn4AGU2","units":1,"mask":"0x0000000000000004","members":[]},{"name":"Zn4AGU012","units":3,"mask":"0x0000000000020007","members":["Zn4AGU0","Zn4AGU1","Zn4AGU2"]},{"name":"Zn4ALU0","units":1,"mask":"0x0000000000000008","members":[]},{"name":"Zn4ALU1","units":1,"mask":"0x0000000000000010","members":[]},{"name":"Zn4ALU2","units":1,"mask":"0x0000000000000020","members":[]},{"name":"Zn4ALU3","units":1,"mask":"0x0000000000000040","members":[]},{"name":"Zn4ALU03","units":2,"mask":"0x0000000000040048","members":["Zn4ALU0","Zn4ALU3"]},{"name":"Zn4ALU12","units":2,"mask":"0x0000000000080030","members":["Zn4ALU1","Zn4ALU2"]},{"name":"Zn4ALU0123","units":4,"mask":"0x0000000000100078","members":["Zn4ALU0","Zn4ALU1","Zn4ALU2","Zn4ALU3"]},{"name":"Zn4BRU1","units":1,"mask":"0x0000000000000080","members":[]},{"name":"Zn4BRU01","units":2,"mask":"0x0000000000200088","members":["Zn4ALU0","Zn4BRU1"]},{"name":"Zn4FP","units":6,"mask":"0x0000000000401f00","members":["Zn4FP0","Zn4FP2","Zn4FP1","Zn4FP3","Zn4FP45"]},{"name":"Zn4FP0","units":1,"mask":"0x0000000000000100","members":[]},{"name":"Zn4FP1","units":1,"mask":"0x0000000000000200","members":[]},{"name":"Zn4FP2","units":1,"mask":"0x0000000000000400","members":[]},{"name":"Zn4FP3","units":1,"mask":"0x0000000000000800","members":[]},{"name":"Zn4FP45","units":2,"mask":"0x0000000000001000","members":[]},{"name":"Zn4FPAES01","units":2,"mask":"0x0000000000800300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPCLM01","units":2,"mask":"0x0000000001000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPFAdd01","units":2,"mask":"0x0000000002000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFCvt01","units":2,"mask":"0x0000000004000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc01","units":2,"mask":"0x0000000008000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPFMisc12","units":2,"mask":"0x0000000010000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPFMisc23","units":2,"mask":"0x0000000020000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc123","units":3,"mask":"0x0000000040000e00","members":["Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMisc0123","units":4,"mask":"0x0000000080000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPFMul01","units":2,"mask":"0x0000000100000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPOpMask4","units":2,"mask":"0x0000000200001000","members":["Zn4FP45"]},{"name":"Zn4FPOpMask01","units":2,"mask":"0x0000000400000c00","members":["Zn4FP2","Zn4FP3"]},{"name":"Zn4FPSt","units":1,"mask":"0x0000000000002000","members":[]},{"name":"Zn4FPU0123","units":4,"mask":"0x0000000800000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVAdd01","units":2,"mask":"0x0000001000000300","members":["Zn4FP0","Zn4FP1"]},{"name":"Zn4FPVAdd12","units":2,"mask":"0x0000002000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPVAdd0123","units":4,"mask":"0x0000004000000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVMisc0123","units":4,"mask":"0x0000008000000f00","members":["Zn4FP0","Zn4FP1","Zn4FP2","Zn4FP3"]},{"name":"Zn4FPVMul01","units":2,"mask":"0x0000010000000900","members":["Zn4FP0","Zn4FP3"]},{"name":"Zn4FPVShift01","units":2,"mask":"0x0000020000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4FPVShuf01","units":2,"mask":"0x0000040000000600","members":["Zn4FP1","Zn4FP2"]},{"name":"Zn4Int","units":9,"mask":"0x00000800000000ff","members":["Zn4ALU0","Zn4AGU0","Zn4ALU0","Zn4ALU1","Zn4AGU1","Zn4ALU2","Zn4AGU2","Zn4ALU3","Zn4BRU1"]},{"name":"Zn4LSU","units":3,"mask":"0x0000000000004000","members":[]},{"name":"Zn4Load","units":3,"mask":"0x0000000000008000","members":[]},{"name":"Zn4Store","units":2,"mask":"0x0000000000010000","members":[]}]}],"calls":[{"benchmark":"spin","nodes":[{"function":"spin","parent":null,"base":1655480,"head":2355480},{"function":"_dl_start","parent":0,"base":236589,"head":236589},{"function":"_dl_sysdep_start","parent":1,"base":235239,"head":235239},{"function":"__GI___tunables_init","parent":2,"base":9500,"head":9500},{"function":"_dl_x86_init_cpu_features","parent":2,"base":7544,"head":7544},{"function":"init_cpu_features","parent":4,"base":7536,"head":7536},{"function":"handle_intel","parent":5,"base":5144,"head":5144},{"function":"intel_check_word","parent":6,"base":4304,"head":4304},{"function":"dl_main","parent":2,"base":217511,"head":217511},{"function":"_dl_init_paths","parent":8,"base":4534,"head":4534},{"function":"_dl_important_hwcaps","parent":9,"base":3954,"head":3954},{"function":"_dl_map_object_deps","parent":8,"base":11663,"head":11663},{"function":"[ld-linux-x86-64.so.2]","parent":11,"base":9100,"head":9100},{"function":"_dl_catch_exception","parent":12,"base":9096,"head":9096},{"function":"openaux","parent":13,"base":8896,"head":8896},{"function":"_dl_map_object","parent":14,"base":8828,"head":8828},{"function":"_dl_load_cache_lookup","parent":15,"base":2646,"head":2646},{"function":"_dl_map_object_from_fd","parent":15,"base":4348,"head":4348},{"function":"_dl_receive_error","parent":8,"base":8216,"head":8216},{"function":"version_check_doit","parent":18,"base":8184,"head":8184},{"function":"_dl_check_all_versions","parent":19,"base":8164,"head":8164},{"function":"_dl_check_map_versions","parent":20,"base":8048,"head":8048},{"function":"_dl_relocate_object","parent":8,"base":179042,"head":179042},{"function":"_dl_lookup_symbol_x","parent":22,"base":117246,"head":117246},{"function":"do_lookup_x","parent":23,"base":76202,"head":76202},{"function":"check_match","parent":24,"base":25260,"head":25260},{"function":"strcmp","parent":25,"base":11556,"head":11556},{"function":"__rtld_malloc_init_real","parent":8,"base":4140,"head":4140},{"function":"lookup_malloc_symbol","parent":27,"base":3926,"head":3926},{"function":"_dl_lookup_symbol_x","parent":28,"base":3598,"head":3598},{"function":"do_lookup_x","parent":29,"base":2566,"head":2566},{"function":"_dl_call_libc_early_init","parent":8,"base":2580,"head":2580},{"function":"__libc_start_main","parent":0,"base":1417667,"head":2117667},{"function":"__libc_start_call_main","parent":32,"base":1415803,"head":2115803},{"function":"main","parent":33,"base":1400013,"head":2100013},{"function":"spin","parent":34,"base":1400004,"head":2100004},{"function":"[dash]","parent":33,"base":14660,"head":14660},{"function":"malloc","parent":36,"base":3764,"head":3764}]}],"diff":[{"base":"turns.h","head":"turns.h","binary":false,"hunks":[[{"origin":"-","text":"#define TURNS 200000","base":1},{"origin":"+","text":"#warning for the log","head":1},{"origin":"+","text":"#define TURNS 300000","head":2}]]}],"unexecuted":[],"inputs":[],"notes":[],"manifests":[],"variants":[],"skipped_groups":[],"title":"Spin for l''été 🦀","engine":"translator","environment":"translator-248b3df70d54329e","geometric_mean":null}');
INSERT INTO results VALUES (1, '3cea0e87cc39c5c56c1459a0d0eb4bb0b5132dcfcd0703fa870e47bdfccae18d', true, '{"key":"3cea0e87cc39c5c56c1459a0d0eb4bb0b5132dcfcd0703fa870e47bdfccae18d","tree":"478085a563f7f654a255037c1a9fd3afd1b7dd64","environment":"translator-248b3df70d54329e","benchmark":"spin","reusable":true,"samples":{"instructions":[1655480,1655480,1655480,1655480,1655480,1655480]},"cases":{},"definition":"{\"name\":\"\",\"run\":\"./main\",\"native_cpu\":false}","siblings":["spin"],"resolutions":null}');
INSERT INTO results VALUES (1, 'b6957f12103d3cdd566e2e1e79aa463c3b749322ca54bfb7e7eb48b0fb1630c3', true, '{"key":"b6957f12103d3cdd566e2e1e79aa463c3b749322ca54bfb7e7eb48b0fb1630c3","tree":"6625c4f8ef54807602c26e1cbe458ff6ba69904b","environment":"translator-248b3df70d54329e","benchmark":"spin","reusable":true,"samples":{"instructions":[955480,955480,955480,955480,955480,955480]},"cases":{},"definition":"{\"name\":\"\",\"run\":\"./main\",\"native_cpu\":false}","siblings":["spin"],"resolutions":null}');
INSERT INTO results VALUES (1, '0522e11288d85b2226116cbc9d153bd080d46f28e894d623b32a21dc5ed93958', true, '{"key":"0522e11288d85b2226116cbc9d153bd080d46f28e894d623b32a21dc5ed93958","tree":"b478899646f08df2aab4bf978f3e13329ad516f4","environment":"translator-248b3df70d54329e","benchmark":"spin","reusable":true,"samples":{"instructions":[1655480,1655480,1655480,1655480,1655480,1655480]},"cases":{},"definition":"{\"name\":\"\",\"run\":\"./main\",\"native_cpu\":false}","siblings":["spin"]}');
INSERT INTO results VALUES (1, '0fd50f8edc442fe848622d37a3f76dc2593cb5a6db44475ef02e718790110775', true, '{"key":"0fd50f8edc442fe848622d37a3f76dc2593cb5a6db44475ef02e718790110775","tree":"935fc33398158c6ca0dba03dece825999d451de0","environment":"translator-248b3df70d54329e","benchmark":"spin","reusable":true,"samples":{"instructions":[2355480,2355480,2355480,2355480,2355480,2355480]},"cases":{},"definition":"{\"name\":\"\",\"run\":\"./main\",\"native_cpu\":false}","siblings":["spin"]}');
INSERT INTO review_systems VALUES (1, '9ee6855b7ec32d4f', '{"username":null,"app_id":null,"writers":[],"run_for":"writers","quiet":false,"poll_seconds":900,"kind":"github","url":"http://forge.example.invalid","repository":"Codertocat/Hello-World","label":"tare"}', 'GbNBFlVTCmGopCDphTLpbtwpevNOlqxJYELIdLcgtoxo6Z7pMDmiulhJsnIEhvG9dR7dl1Bsg0p6OHzJ6deSXSAkHI3wfsJ5hkzogcq7szk90xgx5thJfHDT/inzzA==', 'pjegtKfVuF82gkd/1lxVdlGjOicQ8wXDqkgoy7f2v3vjd5osmcoEdWNXU/cnkWM28WMDjh5HJFFz1uMQ4ZI9Z9W+5+nwm1D1/wXsmeUNpBCLJcd3vkE=', '{"state":"connected","problem":null,"account":"perfbot","webhook":"manual","warnings":[]}', 1798912128);
INSERT INTO reviews VALUES (1, 1, '1', 'Sum faster', 1, '2027-01-02 17:49:19.118+00', 'open', 'http://forge.example.invalid/Codertocat/Hello-World/pull/1', 'alice', NULL, NULL);
INSERT INTO reviews VALUES (2, 1, 'commit/5b09532912d2', 'Spin twice as long', 1, '2027-01-02 17:49:21.926+00', 'merged', NULL, NULL, '5b09532912d2197ff6494984403788b9a1171f86', 'ongoing');
INSERT INTO reviews VALUES (3, 1, 'longer', 'Spin for l''été 🦀', 1, '2027-01-02 17:49:24.778+00', 'open', NULL, NULL, NULL, NULL);
INSERT INTO reviews VALUES (4, 1, 'review-4c651cbca8d4', NULL, 1, '2027-01-02 17:49:26.472+00', 'open', NULL, NULL, NULL, NULL);
INSERT INTO revisions VALUES (1, 1, 1, 1, 'Sum faster', 'refs/heads/main', '57e8a7776d6892a83f2a49678f8141f4fb883e62', 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa', '57e8a7776d6892a83f2a49678f8141f4fb883e62', 'cccccccccccccccccccccccccccccccccccccccc', 'done', 6, NULL, 'regressed', NULL, '2027-01-02 17:49:19.118+00', '2027-01-02 17:49:19.148+00', '57e8a7776d6892a83f2a49678f8141f4fb883e62', 'refs/pull/1/head', true, false, '{"by":"alice","reason":"it is worth it","at":"2027-01-02T17:49:19.233Z"}', '2027-01-02 17:49:19.123+00', NULL);
INSERT INTO revisions VALUES (2, 1, 2, 1, 'Spin twice as long', 'f5f65bde511aff50c72d5f5ada06a6ab3da29e9e', '5b09532912d2197ff6494984403788b9a1171f86', 'f5f65bde511aff50c72d5f5ada06a6ab3da29e9e', '5b09532912d2197ff6494984403788b9a1171f86', 'b478899646f08df2aab4bf978f3e13329ad516f4', 'done', 11, NULL, 'regressed', NULL, '2027-01-02 17:49:21.926+00', '2027-01-02 17:49:24.631+00', '5b09532912d2197ff6494984403788b9a1171f86', NULL, true, false, NULL, '2027-01-02 17:49:22.022+00', NULL);
INSERT INTO revisions VALUES (3, 1, 3, 1, 'Spin for l''été 🦀', NULL, NULL, 'b3f75d3907a69c21122fcb11b5b8f1182f8a728a', NULL, '935fc33398158c6ca0dba03dece825999d451de0', 'done', 12, NULL, 'regressed', NULL, '2027-01-02 17:49:24.778+00', '2027-01-02 17:49:26.411+00', NULL, NULL, false, false, NULL, '2027-01-02 17:49:24.789+00', NULL);
INSERT INTO revisions VALUES (4, 1, 4, 1, NULL, NULL, NULL, NULL, NULL, NULL, 'queued', 2, 'waiting for a worker', NULL, NULL, '2027-01-02 17:49:26.472+00', NULL, NULL, NULL, false, false, NULL, '2027-01-02 17:49:26.472+00', NULL);
INSERT INTO samples VALUES (1, 0, '\x00000000b842394100000000b842394100000000b842394100000000b842394100000000b842394100000000b8423941');
INSERT INTO samples VALUES (2, 0, '\x00000000b0282d4100000000b0282d4100000000b0282d4100000000b0282d4100000000b0282d4100000000b0282d41');
INSERT INTO samples VALUES (3, 0, '\x00000000b842394100000000b842394100000000b842394100000000b842394100000000b842394100000000b8423941');
INSERT INTO samples VALUES (4, 0, '\x000000008cf84141000000008cf84141000000008cf84141000000008cf84141000000008cf84141000000008cf84141');
INSERT INTO samples VALUES (5, 0, '\x0000000084d7974100000000de399a4100000000389c9c41');
INSERT INTO samples VALUES (6, 0, '\x0000000084d7974100000000de399a4100000000389c9c41');
INSERT INTO searches VALUES (1, 4, 1, true);
INSERT INTO series VALUES (1, 1, 'spin', 'instructions', 'count', false, 0, NULL, NULL, NULL, false);
INSERT INTO series VALUES (1, 2, 'read', 'wall_time', 'ns', false, 0, NULL, NULL, NULL, true);
INSERT INTO series VALUES (1, 3, 'parse', 'wall_time', 'ns', false, 0, NULL, NULL, 2, false);
INSERT INTO sessions VALUES ('b3dfda42499e811e7f81870f218ccb6776d84e5462d720f71556285af0fca4cf', 2, '2027-02-01 17:49:26.477+00');
INSERT INTO settings VALUES ('key_check', 'FbetAI1boLX9bJa4/MWvjvsnoETJldx45rnWPGDbA7D4lvsiWceazWkdFnk=');
INSERT INTO sign_in_links VALUES ('c73cc17023a01bc4e0d6eeb1ebab8c6df28acc4676923966a1739721913bf14b', '2027-01-02 18:49:18.929+00');
INSERT INTO snapshots VALUES (1, 1, '478085a563f7f654a255037c1a9fd3afd1b7dd64', NULL, 0, '\x01', '{"spin":"done"}', '2027-01-02 17:49:26.052+00');
INSERT INTO snapshots VALUES (2, 1, '6625c4f8ef54807602c26e1cbe458ff6ba69904b', NULL, 0, '\x01', '{"spin":"done"}', '2027-01-02 17:49:23.274+00');
INSERT INTO snapshots VALUES (3, 1, 'b478899646f08df2aab4bf978f3e13329ad516f4', NULL, 0, '\x01', '{"spin":"done"}', '2027-01-02 17:49:23.277+00');
INSERT INTO snapshots VALUES (4, 1, '935fc33398158c6ca0dba03dece825999d451de0', NULL, 0, '\x01', '{"spin":"done"}', '2027-01-02 17:49:26.055+00');
INSERT INTO snapshots VALUES (5, 2, NULL, 4, 0, '\x01', '{}', '2027-01-02 17:49:26.442+00');
INSERT INTO snapshots VALUES (6, 2, NULL, 5, 0, '\x01', '{}', '2027-01-02 17:49:26.45+00');
INSERT INTO tare_version VALUES (1);
INSERT INTO threads VALUES (1, '1', '{"seen":103,"receiver":"57e8a7776d6892a83f2a49678f8141f4fb883e62","target":"main","comment":101,"account":"perfbot","digest":"152ec1eae18619084c49ded8eb45011aedec2fc9b6c471b9ce6417338c29de34","noted":{"02da11ccc120c4dfb6b06456c8888eb2283430ab71b63fc7cb67d4707133ff64":true},"notice":null}');
INSERT INTO tokens VALUES (1, '77276c452c7b75d79fc69806e084d8bb0c8a10dca8346b78c4e5adbe89f35ac0', NULL, 'worker', NULL, 'example:/srv/server', '2027-01-02 17:49:18.925+00', NULL, NULL);
INSERT INTO tokens VALUES (2, '9256bdfb7133ec47a484eadf4c0cfca8687e370e5a42b45d21c50b35b5645732', NULL, 'admin', NULL, NULL, '2027-01-02 17:49:18.956+00', NULL, NULL);
INSERT INTO tokens VALUES (3, '5d08b3b031eb01822f1d87f3067f407411885103e447947c035ebdabc84d0a7d', NULL, 'worker', NULL, NULL, '2027-01-02 17:49:19.331+00', NULL, NULL);
INSERT INTO tracks VALUES (1, 1, 1, 0, 0, '2027-01-02 17:49:25.111+00', 0, '2027-01-02 17:49:26.052+00');
INSERT INTO tracks VALUES (2, 1, 2, NULL, NULL, '2027-01-02 17:49:25.504+00', 0, '2027-01-02 17:49:26.45+00');
INSERT INTO workers VALUES (1, 2, 'unnamed', 0, '[]', '', 'ready', '2027-01-02 17:49:19.102+00');
INSERT INTO workers VALUES (2, 3, 'example:17781', 0, '[]', ' translator-248b3df70d54329e  translator-7492cefb37557173 ', 'gone', '2027-01-02 17:49:24.802+00');
SELECT pg_catalog.setval('branches_id_seq', 1, true);
SELECT pg_catalog.setval('commits_id_seq', 5, true);
SELECT pg_catalog.setval('environments_id_seq', 2, true);
SELECT pg_catalog.setval('hooks_id_seq', 1, true);
SELECT pg_catalog.setval('jobs_id_seq', 10, true);
SELECT pg_catalog.setval('outbox_id_seq', 10, true);
SELECT pg_catalog.setval('projects_id_seq', 1, true);
SELECT pg_catalog.setval('reviews_id_seq', 4, true);
SELECT pg_catalog.setval('revisions_id_seq', 4, true);
SELECT pg_catalog.setval('snapshots_id_seq', 6, true);
SELECT pg_catalog.setval('tokens_id_seq', 3, true);
SELECT pg_catalog.setval('tracks_id_seq', 2, true);
SELECT pg_catalog.setval('workers_id_seq', 2, true);
ALTER TABLE ONLY blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (environment_id, number, snapshot_id);
ALTER TABLE ONLY branches
    ADD CONSTRAINT branches_pkey PRIMARY KEY (id);
ALTER TABLE ONLY branches
    ADD CONSTRAINT branches_project_id_name_key UNIQUE (project_id, name);
ALTER TABLE ONLY changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (track_id, "position", kind, series);
ALTER TABLE ONLY commits
    ADD CONSTRAINT commits_pkey PRIMARY KEY (id);
ALTER TABLE ONLY commits
    ADD CONSTRAINT commits_project_id_hash_key UNIQUE (project_id, hash);
ALTER TABLE ONLY environments
    ADD CONSTRAINT environments_pkey PRIMARY KEY (id);
ALTER TABLE ONLY environments
    ADD CONSTRAINT environments_project_id_name_imported_key UNIQUE (project_id, name, imported);
ALTER TABLE ONLY histories
    ADD CONSTRAINT histories_pkey PRIMARY KEY (project_id);
ALTER TABLE ONLY hooks
    ADD CONSTRAINT hooks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (name);
ALTER TABLE ONLY log_chunks
    ADD CONSTRAINT log_chunks_pkey PRIMARY KEY (revision_id, number);
ALTER TABLE ONLY log_chunks
    ADD CONSTRAINT log_chunks_revision_id_name_key UNIQUE (revision_id, name);
ALTER TABLE ONLY outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);
ALTER TABLE ONLY patches
    ADD CONSTRAINT patches_pkey PRIMARY KEY (revision_id);
ALTER TABLE ONLY places
    ADD CONSTRAINT places_pkey PRIMARY KEY (branch_id, "position", commit_id);
ALTER TABLE ONLY points
    ADD CONSTRAINT points_pkey PRIMARY KEY (track_id, "position", commit_id);
ALTER TABLE ONLY projects
    ADD CONSTRAINT projects_name_key UNIQUE (name);
ALTER TABLE ONLY projects
    ADD CONSTRAINT projects_pkey PRIMARY KEY (id);
ALTER TABLE ONLY renames
    ADD CONSTRAINT renames_pkey PRIMARY KEY (project_id, name);
ALTER TABLE ONLY replies
    ADD CONSTRAINT replies_pkey PRIMARY KEY (token_id, key);
ALTER TABLE ONLY reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (revision_id);
ALTER TABLE ONLY results
    ADD CONSTRAINT results_pkey PRIMARY KEY (project_id, key);
ALTER TABLE ONLY review_systems
    ADD CONSTRAINT review_systems_pkey PRIMARY KEY (project_id);
ALTER TABLE ONLY reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (id);
ALTER TABLE ONLY reviews
    ADD CONSTRAINT reviews_project_id_key_key UNIQUE (project_id, key);
ALTER TABLE ONLY revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY revisions
    ADD CONSTRAINT revisions_review_id_number_key UNIQUE (review_id, number);
ALTER TABLE ONLY samples
    ADD CONSTRAINT samples_pkey PRIMARY KEY (snapshot_id, block);
ALTER TABLE ONLY searches
    ADD CONSTRAINT searches_pkey PRIMARY KEY (track_id, commit_id);
ALTER TABLE ONLY series
    ADD CONSTRAINT series_pkey PRIMARY KEY (project_id, number);
ALTER TABLE ONLY series
    ADD CONSTRAINT series_project_id_benchmark_metric_key UNIQUE (project_id, benchmark, metric);
ALTER TABLE ONLY sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY sign_in_links
    ADD CONSTRAINT sign_in_links_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (id);
ALTER TABLE ONLY threads
    ADD CONSTRAINT threads_pkey PRIMARY KEY (project_id, review);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_server_key UNIQUE (server);
ALTER TABLE ONLY tracks
    ADD CONSTRAINT tracks_branch_id_environment_id_key UNIQUE (branch_id, environment_id);
ALTER TABLE ONLY tracks
    ADD CONSTRAINT tracks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY workers
    ADD CONSTRAINT workers_token_id_name_key UNIQUE (token_id, name);
CREATE INDEX changes_by_series ON changes USING btree (track_id, series, "position");
CREATE INDEX commits_by_parent ON commits USING btree (project_id, parent) WHERE (parent IS NOT NULL);
CREATE INDEX commits_by_tree ON commits USING btree (project_id, tree) WHERE (tree IS NOT NULL);
CREATE INDEX hooks_by_project ON hooks USING btree (project_id, id);
CREATE UNIQUE INDEX jobs_by_key ON jobs USING btree (project_id, kind, key) WHERE (key IS NOT NULL);
CREATE UNIQUE INDEX jobs_by_lease ON jobs USING btree (lease) WHERE (lease IS NOT NULL);
CREATE INDEX jobs_by_revision ON jobs USING btree (revision_id);
CREATE INDEX jobs_by_start ON jobs USING btree (project_id, started_at) WHERE (started_at IS NOT NULL);
CREATE INDEX jobs_by_worker ON jobs USING btree (worker) WHERE ((state = 'running'::text) AND (worker IS NOT NULL));
CREATE INDEX jobs_of_reviews ON jobs USING btree (created_at) WHERE ((state = 'queued'::text) AND (priority = 0));
CREATE INDEX jobs_queued ON jobs USING btree (project_id, priority, is_fresh, id) WHERE (state = 'queued'::text);
CREATE INDEX jobs_running ON jobs USING btree (project_id) WHERE (state = 'running'::text);
CREATE INDEX jobs_stalled ON jobs USING btree (id) WHERE ((state = 'queued'::text) AND (progress IS NOT NULL));
CREATE INDEX jobs_unended ON jobs USING btree (id) WHERE (state = ANY (ARRAY['held'::text, 'queued'::text, 'running'::text]));
CREATE INDEX jobs_with_labels ON jobs USING btree (id) WHERE ((state = 'queued'::text) AND (label_pattern <> '%'::text));
CREATE INDEX outbox_by_age ON outbox USING btree (ended_at) WHERE (ended_at IS NOT NULL);
CREATE INDEX outbox_by_project ON outbox USING btree (project_id, id);
CREATE INDEX outbox_by_subject ON outbox USING btree (lane, kind, subject) WHERE (ended_at IS NULL);
CREATE INDEX outbox_due ON outbox USING btree (due_at) WHERE (ended_at IS NULL);
CREATE INDEX outbox_undelivered ON outbox USING btree (project_id, id) WHERE (state <> 'delivered'::text);
CREATE UNIQUE INDEX places_by_commit ON places USING btree (commit_id, branch_id);
CREATE INDEX replies_by_age ON replies USING btree (created_at);
CREATE INDEX reviews_by_landing ON reviews USING btree (project_id, landed_commit, key) WHERE (landed_commit IS NOT NULL);
CREATE INDEX reviews_by_project ON reviews USING btree (project_id, id);
CREATE INDEX reviews_by_state ON reviews USING btree (project_id, review_state, id);
CREATE INDEX revisions_by_head ON revisions USING btree (project_id, head) WHERE (head IS NOT NULL);
CREATE INDEX revisions_by_project ON revisions USING btree (project_id, id);
CREATE INDEX revisions_by_receiver ON revisions USING btree (project_id, receiver) WHERE (receiver IS NOT NULL);
CREATE INDEX revisions_by_request ON revisions USING btree (project_id, lower(requested_head)) WHERE (requested_head IS NOT NULL);
CREATE INDEX revisions_by_state ON revisions USING btree (project_id, state, id);
CREATE INDEX revisions_by_tree ON revisions USING btree (project_id, tree);
CREATE INDEX revisions_by_verdict ON revisions USING btree (project_id, verdict, id) WHERE (verdict IS NOT NULL);
CREATE INDEX revisions_to_expire ON revisions USING btree (ended_at) WHERE (expired_at IS NULL);
CREATE UNIQUE INDEX snapshots_by_commit ON snapshots USING btree (commit_id, environment_id, base_id) WHERE (commit_id IS NOT NULL);
CREATE UNIQUE INDEX snapshots_by_tree ON snapshots USING btree (tree, environment_id) WHERE (tree IS NOT NULL);
CREATE INDEX tracks_stale ON tracks USING btree (id) WHERE (stale_from IS NOT NULL);
ALTER TABLE ONLY branches
    ADD CONSTRAINT branches_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY changes
    ADD CONSTRAINT changes_track_id_fkey FOREIGN KEY (track_id) REFERENCES tracks(id);
ALTER TABLE ONLY commits
    ADD CONSTRAINT commits_blame_fkey FOREIGN KEY (blame) REFERENCES revisions(id);
ALTER TABLE ONLY commits
    ADD CONSTRAINT commits_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY environments
    ADD CONSTRAINT environments_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY histories
    ADD CONSTRAINT histories_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY hooks
    ADD CONSTRAINT hooks_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY jobs
    ADD CONSTRAINT jobs_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY jobs
    ADD CONSTRAINT jobs_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES revisions(id);
ALTER TABLE ONLY jobs
    ADD CONSTRAINT jobs_token_id_fkey FOREIGN KEY (token_id) REFERENCES tokens(id);
ALTER TABLE ONLY log_chunks
    ADD CONSTRAINT log_chunks_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES revisions(id);
ALTER TABLE ONLY outbox
    ADD CONSTRAINT outbox_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY patches
    ADD CONSTRAINT patches_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES revisions(id);
ALTER TABLE ONLY places
    ADD CONSTRAINT places_branch_id_fkey FOREIGN KEY (branch_id) REFERENCES branches(id);
ALTER TABLE ONLY places
    ADD CONSTRAINT places_commit_id_fkey FOREIGN KEY (commit_id) REFERENCES commits(id);
ALTER TABLE ONLY points
    ADD CONSTRAINT points_track_id_fkey FOREIGN KEY (track_id) REFERENCES tracks(id);
ALTER TABLE ONLY renames
    ADD CONSTRAINT renames_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY replies
    ADD CONSTRAINT replies_token_id_fkey FOREIGN KEY (token_id) REFERENCES tokens(id);
ALTER TABLE ONLY reports
    ADD CONSTRAINT reports_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES revisions(id);
ALTER TABLE ONLY results
    ADD CONSTRAINT results_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY review_systems
    ADD CONSTRAINT review_systems_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY reviews
    ADD CONSTRAINT reviews_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY revisions
    ADD CONSTRAINT revisions_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY revisions
    ADD CONSTRAINT revisions_review_id_fkey FOREIGN KEY (review_id) REFERENCES reviews(id);
ALTER TABLE ONLY searches
    ADD CONSTRAINT searches_commit_id_fkey FOREIGN KEY (commit_id) REFERENCES commits(id);
ALTER TABLE ONLY searches
    ADD CONSTRAINT searches_track_id_fkey FOREIGN KEY (track_id) REFERENCES tracks(id);
ALTER TABLE ONLY series
    ADD CONSTRAINT series_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY sessions
    ADD CONSTRAINT sessions_token_id_fkey FOREIGN KEY (token_id) REFERENCES tokens(id);
ALTER TABLE ONLY snapshots
    ADD CONSTRAINT snapshots_commit_id_fkey FOREIGN KEY (commit_id) REFERENCES commits(id);
ALTER TABLE ONLY snapshots
    ADD CONSTRAINT snapshots_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES environments(id);
ALTER TABLE ONLY threads
    ADD CONSTRAINT threads_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY tokens
    ADD CONSTRAINT tokens_project_id_fkey FOREIGN KEY (project_id) REFERENCES projects(id);
ALTER TABLE ONLY tracks
    ADD CONSTRAINT tracks_branch_id_fkey FOREIGN KEY (branch_id) REFERENCES branches(id);
ALTER TABLE ONLY tracks
    ADD CONSTRAINT tracks_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES environments(id);
ALTER TABLE ONLY workers
    ADD CONSTRAINT workers_token_id_fkey FOREIGN KEY (token_id) REFERENCES tokens(id);
