// The API's reference at /docs. Swagger UI gives its player the request's address, which cannot be
// fetched again without the request's body. Here the player gets the audio that was received.

const addresses = new WeakMap();

function withReceivedAudio(Original, { React }) {
  return (props) => {
    const { content, contentType } = props;
    const isAudio = content instanceof Blob && /^audio\//.test(contentType);
    if (isAudio && !addresses.has(content)) addresses.set(content, URL.createObjectURL(content));
    return React.createElement(Original, { ...props, url: addresses.get(content) ?? props.url });
  };
}

SwaggerUIBundle({
  url: "openapi.json",
  dom_id: "#swagger-ui",
  deepLinking: true,
  plugins: [() => ({ wrapComponents: { responseBody: withReceivedAudio } })],
});
