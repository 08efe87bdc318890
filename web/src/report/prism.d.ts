// Prism's core, without the languages and plug-ins that its main file adds.
declare module "prismjs/components/prism-core" {
  import Prism from "prismjs";
  export default Prism;
}
