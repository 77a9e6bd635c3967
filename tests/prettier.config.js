export default { printWidth: 100, tabWidth: 4 };
