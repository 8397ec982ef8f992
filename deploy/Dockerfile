# From the root of the checkout: docker build -f deploy/Dockerfile -t ownerscope:0.1.0 .
FROM node:24-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && rm -r .next/cache && npm prune --omit=dev --omit=optional --ignore-scripts

# Of node_modules only Next and React are left: the rest is bundled. It writes only to /data.
FROM node:24-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE /app/next.config.js ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/.next .next
COPY --from=build /app/public public
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
RUN install -d -o 1000 -g 1000 /data
# By number, so that the kubelet can check runAsNonRoot.
USER 1000:1000
# Beyond loopback it starts only with --auth, or with --insecure-no-auth.
ENV OWNERSCOPE_HOST=0.0.0.0 OWNERSCOPE_DATA_DIR=/data
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["node", "bin/ownerscope.js"]
