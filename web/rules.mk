# The dashboard, for server/api/pages.c and core/render/html.c to embed. Building, linting and the
# browser tests each have their own packages, so that a plain build installs few.
WEB_SOURCES := $(shell find web/src -type f) web/build.js web/tsconfig.json
WEB_FILES := $(addprefix $(BUILD)/web/,app.js app.css icon.svg index.html report.html)
WEB_TOOLS := web/lint/node_modules/.bin
WEB_STYLED := web/src web/*.js web/lint/*.js $(wildcard tests/browser/*.js)

%/node_modules/.installed: %/package-lock.json
	@scripts/install-packages npm
	@echo "  NPM $*"
	@cd $* && npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error >/dev/null
	@touch $@

$(WEB_FILES) &: $(WEB_SOURCES) web/node_modules/.installed
	@echo "  WEB $(BUILD)/web"
	@node web/build.js $(BUILD)/web

$(BUILD)/server/api/pages.o $(BUILD)/core/render/html.o: $(WEB_FILES)

test bench: tests/browser/node_modules/.installed

# With FILES, only C is looked at.
lint: $(if $(FILES),,lint-web)
format: $(if $(FILES),,format-web)

lint-web: web/node_modules/.installed web/lint/node_modules/.installed
	@$(WEB_TOOLS)/prettier --config web/lint/prettier.json --log-level warn --check $(WEB_STYLED)
	@$(WEB_TOOLS)/tsc -p web
	@$(WEB_TOOLS)/eslint --config web/lint/eslint.config.js --max-warnings 0 web tests/browser

format-web: web/lint/node_modules/.installed
	@$(WEB_TOOLS)/prettier --config web/lint/prettier.json --log-level warn --write $(WEB_STYLED)

.PHONY: lint-web format-web
