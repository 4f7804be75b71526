// A page that the browser has only loaded ahead of time must not use the link up.
const signIn = () => document.getElementById("follow-link").submit();
if (document.prerendering) document.addEventListener("prerenderingchange", signIn, { once: true });
else signIn();
