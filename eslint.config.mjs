const browser = `AbortController FormData ResizeObserver Response URL URLSearchParams WebSocket addEventListener
  caches clearTimeout document fetch localStorage location matchMedia navigator performance
  reportError scrollTo self setTimeout`;

export default [
  {
    files: ["src/**/*.js"],
    languageOptions: { sourceType: "script", globals: { document: "readonly" } },
    rules: {
      curly: "error",
      eqeqeq: "error",
      "no-eval": "error",
      "no-undef": "error",
      "no-unreachable": "error",
      "no-unused-vars": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Users' text must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  {
    files: ["src/**/web/**/*.js"],
    languageOptions: {
      sourceType: "module",
      globals: Object.fromEntries(browser.split(/\s+/).map((name) => [name, "readonly"])),
    },
  },
];
