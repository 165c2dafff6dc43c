// The input is the last argument, and what this prints is the result.
console.log(process.argv.slice(2).join(" "));
