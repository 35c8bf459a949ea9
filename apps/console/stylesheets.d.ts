// Next declares this too, but only in a file that its build generates.
declare module '*.css';
