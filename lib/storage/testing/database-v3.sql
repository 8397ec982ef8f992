-- What schema version 3 adds to the files of versions 1 and 2. SQLite and PostgreSQL both load it.
CREATE TABLE "manifests" ("batch" text not null, "object_uid" text not null, "cluster_name" text not null, "cluster_uid" text, "saved_at" bigint not null, "expires_at" bigint not null, "saved" text not null, constraint "manifests_key" primary key ("batch", "object_uid"));
CREATE INDEX "manifests_by_object" on "manifests" ("object_uid");
CREATE INDEX "manifests_by_expiry" on "manifests" ("expires_at");
INSERT INTO "schema_migrations" VALUES ('0003-manifests', '2026-12-29T04:00:00.000Z');
INSERT INTO "manifests" VALUES ('5d0c7f0e-6f0b-4c55-9d57-0c1b7a3e2f10', 'b7a1c2d3-0e4f-4a5b-8c6d-7e8f9a0b1c2d', 'prod-eu', '15e12a53-348b-4856-b128-eebe8ffabcdf', 1798516800000, 32503680000000, '{"object":{"apiVersion":"db.example.com/v1","kind":"Database","namespace":"acme","name":"orders","uid":"b7a1c2d3-0e4f-4a5b-8c6d-7e8f9a0b1c2d"},"resource":"databases","manifest":{"apiVersion":"db.example.com/v1","kind":"Database","metadata":{"name":"orders","namespace":"acme","uid":"b7a1c2d3-0e4f-4a5b-8c6d-7e8f9a0b1c2d","finalizers":["db.example.com/cleanup"]},"spec":{"externalId":"db-4711"}}}');
